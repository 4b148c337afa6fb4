#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace crl {

/// Globs as in .gitignore: one without a slash matches a name at any depth, and one with a slash is
/// relative to the current directory, unless it is absolute.
class Globs {
 public:
  explicit Globs(llvm::ArrayRef<std::string> globs);

  /// Later ones overrule earlier ones.
  void add(llvm::ArrayRef<std::string> globs);
  /// Whether they match an absolute path, or a directory above it.
  bool match(llvm::StringRef path) const;

 private:
  struct Glob {
    std::string pattern;
    bool isException = false;  ///< It starts with `!`.
  };

  bool matchesWhole(llvm::StringRef pattern, llvm::StringRef path) const;

  std::string base_;
  std::vector<Glob> globs_;
};

/// The absolute glob that means what `glob` does in a .gitignore in `folder`.
std::string anchoredGlob(llvm::StringRef glob, llvm::StringRef folder);

/// Whether the glob matches a name at any depth.
inline bool isFloating(llvm::StringRef glob) { return !glob.rtrim('/').contains('/'); }

}  // namespace crl
