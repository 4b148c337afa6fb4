#include "project/scanning/source_tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"
#include "project/scanning/directories.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Bounds the search for a header in a tree that also holds, say, a data set.
constexpr std::size_t kMaxTreeFiles = 500'000;

constexpr StringRef kProjectMarkers[] = {"CMakeLists.txt", "Makefile",   "setup.py", "meson.build",
                                         "pyproject.toml", ".gitignore", "LICENSE"};

/// A folder of shared headers is preferred to a neighbour's private copy one level nearer.
std::size_t nearness(StringRef directory, StringRef includer) {
  const std::size_t depth = sharedDepth(directory, includer);
  const auto components = componentsOf(directory);
  const std::string branch = depth <= components.size() ? components[depth - 1].lower() : "";
  const bool isShared = branch == "include" || branch == "inc" || branch == "common";
  return 2 * depth + (isShared ? 3 : 0);
}

}  // namespace

std::string SourceTree::rootAround(StringRef directory) {
  llvm::SmallString<128> home;
  path::home_directory(home);
  // The home directory, and those such as /tmp, hold many projects.
  const auto isTooWide = [&](StringRef candidate) {
    const auto permissions = fs::getPermissions(candidate);
    return candidate == "/" || isWithin(home, candidate) ||
           (permissions && (*permissions & fs::sticky_bit));
  };
  const std::string here = realPath(".");
  StringRef root = directory;
  for (StringRef above = directory; !isTooWide(above); above = path::parent_path(above)) {
    if (fs::exists(above + "/.git")) return above.str();
    const auto isThere = [&](StringRef marker) { return fs::exists(above + "/" + marker); };
    if (above == here || llvm::any_of(kProjectMarkers, isThere)) root = above;
  }
  return root.str();
}

const std::vector<std::string>& SourceTree::files() {
  if (allFiles_) return *allFiles_;
  const std::vector<std::string>& files =
      allFiles_.emplace(allFilesBelow(rootDirectory_, kMaxTreeFiles));
  for (const std::string& file : files) filesByName_[path::filename(file)].push_back(file);
  return files;
}

std::string SourceTree::directoryWith(StringRef name, StringRef includer) {
  files();
  name = path::remove_leading_dotslash(name);
  StringRef best;
  for (StringRef candidate : filesByName_.lookup(path::filename(name))) {
    if (!candidate.consume_back(name) || !candidate.ends_with("/")) continue;
    // The files are in breadth-first order, so the shallower of two equally near ones wins.
    if (best.empty() || nearness(candidate, includer) > nearness(best, includer)) best = candidate;
  }
  return best.rtrim('/').str();
}

}  // namespace crl
