#pragma once

#include <llvm/Support/Error.h>

#include "project/planning/plan.h"
#include "project/setup/request.h"

namespace crl {

/// Chooses the units for the paths of a request, each with its flags, and keeps the request's
/// shard.
llvm::Expected<Plan> makePlan(const LintRequest& request);

}  // namespace crl
