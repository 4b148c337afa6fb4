#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace crl {

/// The project that encloses the user's paths. It is walked only when a question needs that.
class SourceTree {
 public:
  explicit SourceTree(std::string root) : rootDirectory_(std::move(root)) {}

  /// The top of the git work tree or, failing that, the outermost directory that looks like a
  /// project's.
  static std::string rootAround(llvm::StringRef directory);

  const std::string& root() const { return rootDirectory_; }

  /// All files, those that git ignores too, since generated headers are among them.
  const std::vector<std::string>& files();

  /// The directory nearest to `includer` in which `#include "name"` finds a file; or empty.
  std::string directoryWith(llvm::StringRef name, llvm::StringRef includer);

 private:
  std::string rootDirectory_;
  std::optional<std::vector<std::string>> allFiles_;
  llvm::StringMap<std::vector<llvm::StringRef>> filesByName_;
};

}  // namespace crl
