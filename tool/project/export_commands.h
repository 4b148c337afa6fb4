#pragma once

#include <llvm/Support/Error.h>

#include <string>

#include "project/setup/request.h"

namespace crl {

/// Writes `directory`/compile_commands.json, with a command that clang-tidy accepts for each unit
/// that `lintProject` would parse. Returns the number of commands.
llvm::Expected<std::size_t> exportCompileCommands(const LintRequest& request,
                                                  const std::string& directory);

}  // namespace crl
