#pragma once

#include "cli/run.h"

namespace crl {

/// Serves an editor until it says to exit. The options apply to each of its files.
llvm::Expected<ExitStatus> runLanguageServer(Options options);

}  // namespace crl
