#include "project/scanning/directories.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>

#include "files/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Hidden folders, and those in which tools keep code that is not the project's.
bool isToolFolder(StringRef name) {
  return name.starts_with(".") || name == "CMakeFiles" || name == "site-packages" ||
         name == "node_modules";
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

llvm::Expected<Listing> listFiles(const std::string& directory, Exclusions& exclusions) {
  Listing listing;
  std::set<std::string> entered{directory};
  for (std::deque<std::string> waiting{directory}; !waiting.empty(); waiting.pop_front()) {
    const std::string& current = waiting.front();
    if (current == directory || fs::exists(current + "/.git")) exclusions.addIgnoredBelow(current);
    const std::error_code error = forEachEntry(current, [&](const fs::directory_entry& entry) {
      const bool isExcluded = exclusions.matchesGlob(entry.path());
      listing.isCutByGlob |= isExcluded;
      if (isExcluded || exclusions.isIgnored(entry.path())) return;
      const bool isLink = entry.type() == fs::file_type::symlink_file;
      const std::string real = isLink ? realPath(entry.path()) : entry.path();
      const fs::file_type type = isLink ? fs::get_file_type(real) : entry.type();
      if (type == fs::file_type::regular_file) listing.files.insert(real);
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
  return listing;
}

std::vector<std::string> entriesOf(const std::string& directory) {
  std::vector<std::string> paths;
  std::ignore = forEachEntry(
      directory, [&](const fs::directory_entry& entry) { paths.push_back(entry.path()); });
  return paths;
}

std::vector<std::string> allFilesBelow(const std::string& directory, std::size_t enough) {
  std::vector<std::string> files;
  for (std::deque<std::string> waiting{directory}; !waiting.empty() && files.size() < enough;
       waiting.pop_front()) {
    std::ignore = forEachEntry(waiting.front(), [&](const fs::directory_entry& entry) {
      if (entry.type() != fs::file_type::directory_file) {
        files.push_back(entry.path());
      } else if (!isToolFolder(path::filename(entry.path()))) {
        waiting.push_back(entry.path());
      }
    });
  }
  return files;
}

}  // namespace crl
