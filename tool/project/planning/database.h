#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

#include "project/planning/database_entries.h"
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

 private:
  /// Most entries are never asked for, so a command is only cut at its blanks, and not unquoted.
  struct Entry {
    std::string file;
    const char* directory = nullptr;
    std::vector<const char*> words;
    bool isCommand = false;

    FlagList flags() const;
  };

  void add(DatabaseEntry written);
  llvm::Expected<std::vector<CompileFlags>> variantsOf(const std::string& path,
                                                       llvm::ArrayRef<Entry> entries) const;

  std::string file_;
  llvm::StringSet<llvm::BumpPtrAllocator> words_;      ///< The entries share nearly all of theirs.
  std::map<std::string, std::vector<Entry>> entries_;  ///< By real path.
  /// The others, by file name. Such a file may hold device code all the same.
  std::multimap<std::string, Entry> hostEntries_;
};

}  // namespace crl
