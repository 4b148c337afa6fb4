#pragma once

#include <llvm/ADT/StringRef.h>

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
  struct Glob {
    std::string pattern;
    bool isException = false;  ///< It starts with `!`.
  };

  bool matchesWhole(llvm::StringRef pattern, llvm::StringRef path) const;

  std::string base_;
  std::vector<Glob> globs_;
  std::set<std::string, std::less<>> ignored_;
};

}  // namespace crl
