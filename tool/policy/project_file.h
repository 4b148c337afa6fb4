#pragma once

#include <string>
#include <vector>

#include "policy/settings.h"

namespace crl {

/// The nearest `.cuda-race-lint.yaml` at or above the paths, or "" if there is none. Paths under
/// different project files are an error.
llvm::Expected<std::string> findProjectFile(const std::vector<std::string>& paths);

/// The paths in the result no longer depend on where the file is.
llvm::Expected<Settings> readProjectFile(const std::string& file);

}  // namespace crl
