#include "project/scanning/exclusions.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include "files/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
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

/// The nearest directory, from this one up, that has a .git; or empty.
StringRef workTreeAround(StringRef directory) {
  while (!directory.empty() && !fs::exists(directory + "/.git")) {
    directory = path::parent_path(directory);
  }
  return directory;
}

}  // namespace

Exclusions::Exclusions(const std::vector<std::string>& userGlobs) : base_(realPath(".")) {
  for (StringRef given : userGlobs) {
    const bool isException = given.consume_front("!");
    if (given.empty()) continue;
    llvm::SmallString<128> glob(given);
    path::remove_dots(glob, /*remove_dot_dot=*/true);
    if (glob.starts_with("..")) glob = realPath(std::string(glob));
    const std::string anyDepth = given.rtrim('/').contains('/') ? "" : "**/";
    globs_.push_back({anyDepth + std::string(glob), isException});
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

bool Exclusions::matchesWhole(StringRef pattern, StringRef path) const {
  // The directories above the current one are not the user's to be matched by name.
  const bool isRelative = !pattern.starts_with("/");
  if (isRelative && !pattern.starts_with("**") && !isWithin(path, base_)) return false;
  const auto components = componentsOf(path);
  const std::size_t above = isRelative ? sharedDepth(path.str() + "/", base_ + "/") - 1 : 0;
  return matches(componentsOf(pattern), llvm::ArrayRef(components).drop_front(above));
}

bool Exclusions::matchesGlob(StringRef path) const {
  for (; path.size() > 1; path = path::parent_path(path)) {
    const auto last = std::find_if(globs_.rbegin(), globs_.rend(), [&](const Glob& glob) {
      return matchesWhole(glob.pattern, path);
    });
    if (last != globs_.rend() && !last->isException) return true;
  }
  return false;
}

bool Exclusions::isIgnored(StringRef path) const {
  for (; !path.empty(); path = path::parent_path(path)) {
    if (ignored_.contains(std::string_view(path))) return true;
  }
  return false;
}

}  // namespace crl
