#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include "files/flag_list.h"

namespace crl {

/// An entry of a compile_commands.json as it is written.
struct DatabaseEntry {
  std::string directory;
  std::string file;
  std::string command;
  std::vector<std::string> arguments;  ///< They take the place of `command`.

  FlagList flags() const {
    return {directory, arguments.empty() ? splitCommand(command) : arguments};
  }
};

using TakeEntry = llvm::function_ref<void(DatabaseEntry)>;

/// Hands over each entry as soon as it is read, since a database may be hundreds of megabytes long.
llvm::Error readDatabase(const std::string& file, TakeEntry take);

}  // namespace crl
