#pragma once

#include "cli/options.h"

namespace crl {

/// Refuses, before any work is done, a report that has no folder to go to or that would replace
/// anything but a report.
llvm::Error checkOutputs(const Options& options, const Settings& settings);

/// Writes every report that was asked for. One that fails does not hold back the others.
llvm::Error writeOutputs(const Options& options, const LintOutcome& outcome, SourceTexts& sources);

/// Writes a line about the run itself to standard error.
void tell(llvm::StringRef message);

}  // namespace crl
