#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

#include "project/setup/compile_flags.h"

namespace crl {

/// The entries of a compile_commands.json.
class Database {
 public:
  /// Reads the file `location`, or the database in that directory.
  static llvm::Expected<Database> load(llvm::StringRef location);

  /// The database in the nearest directory from `directory` up to `root`, or in or below a build
  /// folder there. Empty if there is none.
  static std::string find(llvm::StringRef directory, llvm::StringRef root);

  const std::string& file() const { return file_; }

  /// Whether it compiles a file as CUDA.
  bool lists(const std::string& path) const { return entries_.contains(path); }

  /// Each distinct way in which a file is compiled. A file that is not listed borrows the flags of
  /// the nearest one that is, so there is always at least one.
  llvm::Expected<std::vector<CompileFlags>> flagsFor(const std::string& path) const;

  /// An entry as it is written. Most are never asked for, so their commands are not split.
  struct Entry {
    std::string directory;
    std::string file;
    std::string command;
    std::vector<std::string> arguments;

    FlagList flags() const {
      return {directory, arguments.empty() ? splitCommand(command) : arguments};
    }
  };

 private:
  llvm::Expected<std::vector<CompileFlags>> variantsOf(const std::string& path,
                                                       llvm::ArrayRef<Entry> entries) const;

  std::string file_;
  std::map<std::string, std::vector<Entry>> entries_;  ///< By real path.
  /// The others, by file name. Such a file may hold device code all the same.
  std::multimap<std::string, Entry> hostEntries_;
};

}  // namespace crl
