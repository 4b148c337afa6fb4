#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "model/kernel_report.h"
#include "project/recovery/parse_log.h"

// Kernels that are compiled at run time get their types and sizes from macros that only the host
// sets. Guesses for those prove nothing, but a missing barrier shows whatever they are.

namespace crl {

/// Parses the unit again with more -D flags, and may then be asked for its reports.
struct Reparser {
  llvm::function_ref<const ParseLog*(llvm::ArrayRef<std::string> flags)> parse;
  llvm::function_ref<std::vector<KernelReport>()> analyse;
};

/// Adds to `kernels` the missing barriers that two different guesses for the undeclared types and
/// constants of `log` both have. All other stores keep their verdicts.
void addRacesUnderGuessedNames(const ParseLog& log, const Reparser& reparser,
                               std::vector<KernelReport>& kernels);

}  // namespace crl
