#include "project/scanning/exclusions.h"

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

/// The nearest directory, from this one up, that has a .git; or empty.
StringRef workTreeAround(StringRef directory) {
  while (!directory.empty() && !fs::exists(directory + "/.git")) {
    directory = path::parent_path(directory);
  }
  return directory;
}

}  // namespace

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

bool Exclusions::isIgnored(StringRef path) const {
  for (; !path.empty(); path = path::parent_path(path)) {
    if (ignored_.contains(std::string_view(path))) return true;
  }
  return false;
}

}  // namespace crl
