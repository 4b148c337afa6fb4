#include "project/scanning/directories.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>

#include "files/file_kind.h"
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

void noteIgnored(const fs::directory_entry& entry, std::vector<std::string>& cudaFiles) {
  // Of a build folder or a data set, this much shows whether it holds sources, and takes little
  // time.
  constexpr std::size_t kFilesSearched = 20'000;
  std::vector files{entry.path()};
  if (entry.type() == fs::file_type::directory_file) {
    if (isToolFolder(path::filename(entry.path()))) return;
    files = allFilesBelow(entry.path(), kFilesSearched);
  }
  llvm::copy_if(files, std::back_inserter(cudaFiles),
                [](StringRef file) { return kindOf(file) <= FileKind::CudaHeader; });
}

}  // namespace

llvm::Expected<Listing> listFiles(const std::string& directory, Exclusions& exclusions,
                                  llvm::function_ref<llvm::Error(const std::string&)> enter) {
  Listing listing;
  std::set<std::string> entered{directory};
  for (std::deque<std::string> waiting{directory}; !waiting.empty(); waiting.pop_front()) {
    const std::string& current = waiting.front();
    if (llvm::Error error = enter(current)) return error;
    if (current == directory || fs::exists(current + "/.git")) exclusions.addIgnoredBelow(current);
    const std::error_code error = forEachEntry(current, [&](const fs::directory_entry& entry) {
      if (exclusions.matchesGlob(entry.path())) {
        // Any C++ file may hold kernels.
        if (kindOf(entry.path()) != FileKind::Foreign || fs::is_directory(entry.path()))
          listing.excluded.push_back(entry.path());
        return;
      }
      if (exclusions.isIgnored(entry.path())) return noteIgnored(entry, listing.ignored);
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
