#include "project/planning/database.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"
#include "files/printable.h"
#include "files/text_file.h"
#include "project/scanning/directories.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef kFileName = "compile_commands.json";

struct Command {
  std::string directory;
  std::string file;
  std::vector<std::string> words;
};

bool fromJSON(const llvm::json::Value& value, Command& command, llvm::json::Path at) {
  llvm::json::ObjectMapper object(value, at);
  std::string line;
  if (!object || !object.map("directory", command.directory) || !object.map("file", command.file) ||
      !object.mapOptional("arguments", command.words) ||
      (command.words.empty() && !object.map("command", line))) {
    return false;
  }
  if (command.words.empty()) command.words = splitCommand(line);
  return true;
}

/// Looks at all words before the first flag, to see past launchers such as ccache.
FlagStyle styleOf(llvm::ArrayRef<std::string> words) {
  const auto programs = words.take_until([](StringRef word) { return word.starts_with("-"); });
  const auto isNvcc = [](StringRef word) { return path::filename(word).starts_with("nvcc"); };
  return llvm::any_of(programs, isNvcc) ? FlagStyle::Nvcc : FlagStyle::Clang;
}

llvm::Expected<CompileFlags> flagsOf(const FlagList& entry) {
  CompileFlags flags;
  if (llvm::Error error = parseFlags(entry, styleOf(entry.words), flags)) {
    return error;
  }
  return flags;
}

/// Moves the "[line:column, byte=N]" of a syntax error to where editors look for it.
llvm::Error brokenDatabase(StringRef file, StringRef cause) {
  std::string position;
  if (cause.consume_front("[")) {
    position = ":" + cause.split(',').first.str();
    cause = cause.split("]: ").second;
  }
  return llvm::createStringError(displayPath(file) + position +
                                 ": not a compilation database: " + cause);
}

}  // namespace

llvm::Expected<Database> Database::load(StringRef location) {
  Database database;
  database.file_ = absolutePath(fs::is_directory(location) ? (location + "/" + kFileName).str()
                                                           : location.str());
  llvm::Expected<std::string> text = readTextFile(displayPath(database.file_));
  if (!text) return text.takeError();
  auto commands = llvm::json::parse<std::vector<Command>>(validUtf8(*text), "entries");
  if (!commands) return brokenDatabase(database.file_, llvm::toString(commands.takeError()));
  for (Command& command : *commands) {
    FlagList entry{absolutePath(command.directory, path::parent_path(database.file_)),
                   std::move(command.words)};
    if (!path::extension(command.file).equals_insensitive(".cu")) {
      // Only -x makes another file CUDA. Most entries of a mixed project end here, unparsed.
      const auto mayChoose = [](StringRef word) { return word.ltrim('-').starts_with("x"); };
      if (llvm::none_of(entry.words, mayChoose)) continue;
      const auto flags = llvm::expectedToOptional(flagsOf(entry));
      if (flags && !flags->saysCuda) continue;
    }
    database.entries_[realPath(absolutePath(command.file, entry.directory))].push_back(entry);
  }
  return database;
}

std::string Database::find(StringRef directory, StringRef root) {
  for (; isWithin(directory, root) && !directory.empty();
       directory = path::parent_path(directory)) {
    std::vector<std::string> places = entriesOf(directory.str());
    std::erase_if(places, [](StringRef place) {
      return !path::filename(place).contains_insensitive("build") && path::filename(place) != "out";
    });
    places.insert(places.begin(), directory.str());
    for (const std::string& place : places) {
      if (fs::exists(place + "/" + kFileName)) return (place + "/" + kFileName).str();
    }
  }
  return "";
}

llvm::Expected<std::vector<CompileFlags>> Database::flagsFor(const std::string& path) const {
  if (entries_.empty()) return std::vector<CompileFlags>(1);
  // In sorted order, one of the two neighbours shares the most directories.
  auto nearest = entries_.lower_bound(path);
  if (nearest == entries_.end() ||
      (nearest != entries_.begin() &&
       sharedDepth(std::prev(nearest)->first, path) > sharedDepth(nearest->first, path))) {
    --nearest;
  }
  std::vector<CompileFlags> variants;
  for (const FlagList& entry : nearest->second) {
    llvm::Expected<CompileFlags> flags = flagsOf(entry);
    if (!flags) {
      return llvm::createStringError(displayPath(file_) + ": in the entry for '" +
                                     displayPath(nearest->first) +
                                     "': " + llvm::toString(flags.takeError()));
    }
    if (!llvm::is_contained(variants, *flags)) variants.push_back(std::move(*flags));
    if (nearest->first != path) break;
  }
  return variants;
}

}  // namespace crl
