#pragma once

#include <llvm/Support/Error.h>

#include "project/planning/plan.h"
#include "project/setup/request.h"

namespace crl {

/// Chooses the units for the paths of a request, each with its flags, and keeps the request's
/// shard.
llvm::Expected<Plan> makePlan(const LintRequest& request);

/// The units of more source files, which need not be CUDA's.
llvm::Expected<std::vector<Unit>> planSources(const LintRequest& request,
                                              const std::vector<std::string>& paths);

}  // namespace crl
