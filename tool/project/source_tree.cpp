#include "project/source_tree.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <deque>

#include "project/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Bounds the search for a header in a tree that also holds, say, a data set.
constexpr std::size_t kMaxTreeFiles = 500'000;

constexpr StringRef kProjectMarkers[] = {"CMakeLists.txt", "Makefile",   "setup.py", "meson.build",
                                         "pyproject.toml", ".gitignore", "LICENSE"};

/// Hidden folders, and those in which tools keep code that is not the project's.
bool isToolFolder(StringRef name) {
  return name.starts_with(".") || name == "CMakeFiles" || name == "site-packages" ||
         name == "node_modules";
}

llvm::SmallVector<StringRef> componentsOf(StringRef path) {
  llvm::SmallVector<StringRef> components;
  path.split(components, '/', -1, /*KeepEmpty=*/false);
  return components;
}

/// Whether the glob matches the path or a directory above it. `**` stands for any directories.
bool matchesPrefix(llvm::ArrayRef<StringRef> glob, llvm::ArrayRef<StringRef> path) {
  if (glob.empty()) return true;
  if (path.empty()) return false;
  if (glob.front() == "**") {
    return matchesPrefix(glob.drop_front(), path) || matchesPrefix(glob, path.drop_front());
  }
  return fnmatch(glob.front().str().c_str(), path.front().str().c_str(), 0) == 0 &&
         matchesPrefix(glob.drop_front(), path.drop_front());
}

/// A folder of shared headers is preferred to a neighbour's private copy one level nearer.
std::size_t nearness(StringRef directory, StringRef includer) {
  const std::size_t depth = sharedDepth(directory, includer);
  const auto components = componentsOf(directory);
  const std::string branch = depth <= components.size() ? components[depth - 1].lower() : "";
  const bool isShared = branch == "include" || branch == "inc" || branch == "common";
  return 2 * depth + (isShared ? 3 : 0);
}

/// The nearest directory, from this one up, that has a .git; or empty.
StringRef workTreeAround(StringRef directory) {
  while (!directory.empty() && !fs::exists(directory + "/.git")) {
    directory = path::parent_path(directory);
  }
  return directory;
}

/// Calls `visit` for each entry of a directory, in order of name, until the directory fails.
std::error_code forEachEntry(const std::string& directory,
                             llvm::function_ref<void(const fs::directory_entry&)> visit) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error, /*follow_symlinks=*/false), end;
       entry != end && !error; entry.increment(error)) {
    entries.push_back(*entry);
  }
  std::ranges::sort(entries, {}, &fs::directory_entry::path);
  llvm::for_each(entries, visit);
  return error;
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& userGlobs) : base_(realPath(".")) {
  for (const StringRef given : userGlobs) {
    if (given.empty()) continue;
    llvm::SmallString<128> glob(given);
    path::remove_dots(glob, /*remove_dot_dot=*/true);
    if (glob.starts_with("..")) glob = realPath(std::string(glob));
    globs_.push_back((given.rtrim('/').contains('/') ? "" : "**/") + std::string(glob));
  }
}

void Exclusions::addIgnoredBelow(const std::string& directory) {
  if (workTreeAround(directory).empty()) return;
  const auto git = llvm::sys::findProgramByName("git");
  llvm::SmallString<128> listing;
  if (!git || fs::createTemporaryFile("cuda-race-lint", "", listing)) return;
  const llvm::FileRemover remover(listing);
  // With fsmonitor off, the repository's configuration cannot make git run a program.
  llvm::sys::ExecuteAndWait(*git,
                            {"git", "-C", directory, "-c", "core.fsmonitor=", "ls-files", "-z",
                             "--others", "--ignored", "--exclude-standard", "--directory"},
                            std::nullopt, {{StringRef(), listing.str(), StringRef()}});
  const auto buffer = llvm::MemoryBuffer::getFile(listing);
  if (!buffer) return;
  for (const StringRef name : llvm::split((*buffer)->getBuffer(), '\0')) {
    // An ignored directory that the user names is wanted all the same.
    if (!name.empty() && name != "./") ignored_.insert(absolutePath(name.rtrim('/'), directory));
  }
}

bool Exclusions::matchesGlob(StringRef path) const {
  return llvm::any_of(globs_, [&](StringRef glob) {
    // The directories above the current one are not the user's to be matched by name.
    const bool isRelative = !glob.starts_with("/");
    if (isRelative && !glob.starts_with("**") && !isWithin(path, base_)) return false;
    const auto components = componentsOf(path);
    const std::size_t above = isRelative ? sharedDepth(path, base_ + "/") - 1 : 0;
    return matchesPrefix(componentsOf(glob), llvm::ArrayRef(components).drop_front(above));
  });
}

bool Exclusions::isIgnored(StringRef path) const {
  for (; !path.empty(); path = path::parent_path(path)) {
    if (ignored_.contains(std::string_view(path))) return true;
  }
  return false;
}

llvm::Expected<std::vector<std::string>> listFiles(const std::string& directory,
                                                   Exclusions& exclusions) {
  std::set<std::string> files;
  std::set<std::string> entered{directory};
  for (std::deque<std::string> waiting{directory}; !waiting.empty(); waiting.pop_front()) {
    const std::string& current = waiting.front();
    if (current == directory || fs::exists(current + "/.git")) exclusions.addIgnoredBelow(current);
    const std::error_code error = forEachEntry(current, [&](const fs::directory_entry& entry) {
      if (exclusions.matchesGlob(entry.path()) || exclusions.isIgnored(entry.path())) return;
      const bool isLink = entry.type() == fs::file_type::symlink_file;
      const std::string real = isLink ? realPath(entry.path()) : entry.path();
      const fs::file_type type = isLink ? fs::get_file_type(real) : entry.type();
      if (type == fs::file_type::regular_file) files.insert(real);
      // A link that leads back up is a loop, not a wish to lint the surroundings.
      if (type == fs::file_type::directory_file && !isToolFolder(path::filename(entry.path())) &&
          !isWithin(directory, real) && entered.insert(real).second) {
        waiting.push_back(real);
      }
    });
    if (error) {
      return llvm::createStringError("'" + displayPath(current) + "' cannot be read (" +
                                     error.message() + "); leave it out with --exclude");
    }
  }
  return std::vector(files.begin(), files.end());
}

std::vector<std::string> entriesOf(const std::string& directory) {
  std::vector<std::string> paths;
  std::ignore = forEachEntry(
      directory, [&](const fs::directory_entry& entry) { paths.push_back(entry.path()); });
  return paths;
}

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
  std::vector<std::string>& files = allFiles_.emplace();
  for (std::deque<std::string> waiting{rootDirectory_};
       !waiting.empty() && files.size() < kMaxTreeFiles; waiting.pop_front()) {
    // A folder that cannot be read has no header to offer.
    std::ignore = forEachEntry(waiting.front(), [&](const fs::directory_entry& entry) {
      if (entry.type() != fs::file_type::directory_file) {
        files.push_back(entry.path());
      } else if (!isToolFolder(path::filename(entry.path()))) {
        waiting.push_back(entry.path());
      }
    });
  }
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
