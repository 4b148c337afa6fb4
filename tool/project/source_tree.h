#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace crl {

/// The paths that the user's globs and git's ignore rules leave out.
class Exclusions {
 public:
  explicit Exclusions(const std::vector<std::string>& globs);

  /// Asks git what it ignores below a directory. Outside a work tree that is nothing.
  void addIgnoredBelow(const std::string& directory);

  /// Whether an absolute path, or a directory above it, is left out.
  bool matchesGlob(llvm::StringRef path) const;
  bool isIgnored(llvm::StringRef path) const;

 private:
  std::string base_;
  std::vector<std::string> globs_;
  std::set<std::string, std::less<>> ignored_;
};

/// The real paths of the files below a directory that are not left out, sorted. Follows symbolic
/// links, but enters each directory once. Fails on a directory that it cannot read.
llvm::Expected<std::vector<std::string>> listFiles(const std::string& directory,
                                                   Exclusions& exclusions);

/// The entries of one directory, sorted. None if it cannot be read.
std::vector<std::string> entriesOf(const std::string& directory);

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
