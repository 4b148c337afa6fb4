#include "project/planning/database.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "files/file_kind.h"
#include "files/paths.h"
#include "project/scanning/directories.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef kFileName = "compile_commands.json";
/// Below a build folder, as in out/build/release.
constexpr unsigned kLevelsOfConfigurations = 2;

/// Looks at all words before the first flag, to see past launchers such as ccache.
bool runs(llvm::ArrayRef<std::string> words, StringRef program) {
  const auto programs = words.take_until([](StringRef word) { return word.starts_with("-"); });
  return llvm::any_of(programs,
                      [&](StringRef word) { return path::filename(word).starts_with(program); });
}

llvm::Expected<CompileFlags> flagsOf(const FlagList& entry) {
  CompileFlags flags;
  if (llvm::Error error = parseFlags(
          entry, runs(entry.words, "nvcc") ? FlagStyle::Nvcc : FlagStyle::Clang, flags)) {
    return error;
  }
  return flags;
}

bool compilesAsCuda(const DatabaseEntry& written) {
  const StringRef file = written.file;
  if (kindOf(file) == FileKind::CudaSource) return true;
  const StringRef command = written.command;
  if (!command.empty() && !command.contains("nvcc") && !command.contains("-x")) return false;
  const FlagList entry = written.flags();
  // Kokkos's wrapper adds -x cu for each C++ file.
  if (runs(entry.words, "nvcc_wrapper") && kindOf(file) == FileKind::OtherSource)
    return !llvm::is_contained(entry.words, "--host-only");
  // Otherwise only -x makes a file CUDA. Most entries of a mixed project end here, unparsed.
  const auto mayChoose = [](StringRef word) { return word.ltrim('-').starts_with("x"); };
  if (!runs(entry.words, "nvcc") && llvm::none_of(entry.words, mayChoose)) return false;
  const auto flags = llvm::expectedToOptional(flagsOf(entry));
  return flags ? flags->saysCuda : llvm::any_of(entry.words, mayChoose);
}

/// The database in one of the `places`, or else in a folder up to `levels` below them.
std::string findBelow(const std::vector<std::string>& places, unsigned levels) {
  std::vector<std::string> next;
  for (const std::string& place : places) {
    if (fs::exists(place + "/" + kFileName)) return (place + "/" + kFileName).str();
    if (levels > 0) llvm::append_range(next, entriesOf(place));
  }
  // CMake builds the project's dependencies in _deps.
  std::erase_if(next, [](StringRef place) {
    return path::filename(place) == "_deps" || path::filename(place) == "CMakeFiles";
  });
  return next.empty() ? "" : findBelow(next, levels - 1);
}

}  // namespace

llvm::Expected<Database> Database::load(StringRef location) {
  Database database;
  database.file_ = absolutePath(fs::is_directory(location) ? (location + "/" + kFileName).str()
                                                           : location.str());
  // A pipe might never end.
  if (fs::exists(database.file_) && !fs::is_regular_file(database.file_))
    return llvm::createStringError("'" + displayPath(database.file_) + "' is not a regular file");
  const auto add = [&](DatabaseEntry entry) { database.add(std::move(entry)); };
  if (llvm::Error error = readDatabase(database.file_, add)) return error;
  return database;
}

void Database::add(DatabaseEntry written) {
  written.directory = absolutePath(written.directory, path::parent_path(file_));
  // Resolving the links of every other file would cost more than the rest of a warm run.
  written.file = absolutePath(written.file, written.directory);
  const auto shared = [&](StringRef word) { return words_.insert(word).first->getKeyData(); };
  Entry entry{written.file, shared(written.directory), {}, written.arguments.empty()};
  llvm::SmallVector<StringRef, 0> words(written.arguments.begin(), written.arguments.end());
  if (entry.isCommand) StringRef(written.command).split(words, ' ');
  llvm::append_range(entry.words, llvm::map_range(words, shared));
  if (compilesAsCuda(written)) {
    entries_[realPath(written.file)].push_back(std::move(entry));
  } else {
    hostEntries_.emplace(path::filename(written.file), std::move(entry));
  }
}

FlagList Database::Entry::flags() const {
  const std::vector<std::string> all(words.begin(), words.end());
  return {directory, isCommand ? splitCommand(llvm::join(all, " ")) : all};
}

std::string Database::find(StringRef directory, StringRef root) {
  for (; isWithin(directory, root) && !directory.empty();
       directory = path::parent_path(directory)) {
    std::vector<std::string> places = entriesOf(directory.str());
    std::erase_if(places, [](StringRef place) {
      return !path::filename(place).contains_insensitive("build") && path::filename(place) != "out";
    });
    if (std::string found = findBelow({directory.str()}, 0); !found.empty()) return found;
    if (std::string found = findBelow(places, kLevelsOfConfigurations); !found.empty())
      return found;
  }
  return "";
}

llvm::Expected<std::vector<CompileFlags>> Database::flagsFor(const std::string& path) const {
  const auto isOwn = [&](const auto& entry) { return realPath(entry.second.file) == path; };
  const auto namesakes = llvm::make_range(hostEntries_.equal_range(path::filename(path).str()));
  if (lists(path)) return variantsOf(path, entries_.at(path));
  if (const auto own = llvm::find_if(namesakes, isOwn); own != namesakes.end())
    return variantsOf(path, own->second);
  // In sorted order, the neighbours share the most directories. A broken one fails only its file.
  auto after = entries_.lower_bound(path);
  for (auto before = after; before != entries_.begin() || after != entries_.end();) {
    const bool goesBack = after == entries_.end() || (before != entries_.begin() &&
                                                      sharedDepth(std::prev(before)->first, path) >
                                                          sharedDepth(after->first, path));
    const auto nearest = goesBack ? --before : after++;
    if (const auto flags = llvm::expectedToOptional(flagsOf(nearest->second.front().flags())))
      return std::vector{*flags};
  }
  return std::vector<CompileFlags>(1);
}

llvm::Expected<std::vector<CompileFlags>> Database::variantsOf(
    const std::string& path, llvm::ArrayRef<Entry> entries) const {
  std::vector<CompileFlags> variants;
  for (const Entry& entry : entries) {
    llvm::Expected<CompileFlags> flags = flagsOf(entry.flags());
    if (!flags) {
      return llvm::createStringError(displayPath(file_) + ": in the entry for '" +
                                     displayPath(path) + "': " + llvm::toString(flags.takeError()));
    }
    if (!llvm::is_contained(variants, *flags)) variants.push_back(std::move(*flags));
  }
  return variants;
}

}  // namespace crl
