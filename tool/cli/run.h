#pragma once

#include <cstdint>

#include "cli/options.h"

namespace crl {

enum class ExitStatus : std::uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

/// Does what the command line asks for.
llvm::Expected<ExitStatus> run(Options options);

}  // namespace crl
