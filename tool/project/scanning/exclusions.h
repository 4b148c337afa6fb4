#pragma once

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>
#include <vector>

#include "files/globs.h"

namespace crl {

/// The paths that the user's globs and git's ignore rules leave out.
class Exclusions {
 public:
  explicit Exclusions(const std::vector<std::string>& globs) : globs_(globs) {}

  void addGlobs(const std::vector<std::string>& globs) { globs_.add(globs); }

  /// Asks git what it ignores below a directory. Outside a work tree that is nothing.
  void addIgnoredBelow(const std::string& directory);

  /// Whether an absolute path, or a directory above it, is left out.
  bool matchesGlob(llvm::StringRef path) const { return globs_.match(path); }
  bool isIgnored(llvm::StringRef path) const;

 private:
  Globs globs_;
  std::set<std::string, std::less<>> ignored_;
};

}  // namespace crl
