#include "files/globs.h"

#include <fnmatch.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "files/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// `**` stands for any directories, and at the end for all that lies below.
bool matches(llvm::ArrayRef<StringRef> glob, llvm::ArrayRef<StringRef> path) {
  if (glob.empty() || path.empty()) return glob.empty() && path.empty();
  if (glob.front() == "**") {
    return glob.size() == 1 || matches(glob.drop_front(), path) || matches(glob, path.drop_front());
  }
  return fnmatch(glob.front().str().c_str(), path.front().str().c_str(), 0) == 0 &&
         matches(glob.drop_front(), path.drop_front());
}

}  // namespace

Globs::Globs(llvm::ArrayRef<std::string> globs) : base_(realPath(".")) { add(globs); }

void Globs::add(llvm::ArrayRef<std::string> globs) {
  for (StringRef given : globs) {
    const bool isException = given.consume_front("!");
    if (given.empty()) continue;
    llvm::SmallString<128> glob(given);
    path::remove_dots(glob, /*remove_dot_dot=*/true);
    if (glob.starts_with("..")) glob = realPath(std::string(glob));
    const std::string anyDepth = isFloating(given) ? "**/" : "";
    globs_.push_back({anyDepth + std::string(glob), isException});
  }
}

bool Globs::matchesWhole(StringRef pattern, StringRef path) const {
  // The directories above the current one are not the user's to be matched by name.
  const bool isRelative = !pattern.starts_with("/");
  if (isRelative && !pattern.starts_with("**") && !isWithin(path, base_)) return false;
  const auto components = componentsOf(path);
  const std::size_t above = isRelative ? sharedDepth(path.str() + "/", base_ + "/") - 1 : 0;
  return matches(componentsOf(pattern), llvm::ArrayRef(components).drop_front(above));
}

bool Globs::match(StringRef path) const {
  for (; path.size() > 1; path = path::parent_path(path)) {
    const auto last = std::find_if(globs_.rbegin(), globs_.rend(), [&](const Glob& glob) {
      return matchesWhole(glob.pattern, path);
    });
    if (last != globs_.rend() && !last->isException) return true;
  }
  return false;
}

std::string anchoredGlob(StringRef glob, StringRef folder) {
  std::string anchored = glob.consume_front("!") ? "!" : "";
  if (glob.empty()) return "";
  for (const char character : folder) {
    if (StringRef("*?[]{}\\").contains(character)) anchored += '\\';
    anchored += character;
  }
  if (isFloating(glob)) anchored += "/**";
  glob.consume_front("./");
  return anchored + "/" + glob.ltrim('/').str();
}

}  // namespace crl
