#pragma once

#include <string>

#include "policy/settings.h"

namespace crl {

/// The `.cuda-race-lint.yaml` in a folder, or "" if there is none.
std::string projectFileIn(llvm::StringRef folder);

/// The paths in the result no longer depend on where the file is. Only a glob with no slash does
/// not say where it applies.
llvm::Expected<Settings> readProjectFile(const std::string& file);

}  // namespace crl
