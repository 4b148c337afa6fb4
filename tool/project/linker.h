#pragma once

#include "project/planning/plan.h"
#include "project/scheduler.h"

namespace crl {

/// Joins the summaries of `units`, and of the other sources among the user's paths that use their
/// exports. A unit is linted again where the others show something that may change a verdict, and
/// that replaces its outcome.
llvm::Error linkUnits(const LintRequest& request, const Plan& plan, Scheduler& scheduler,
                      const std::vector<Unit>& units, std::vector<UnitOutcome>& outcomes);

}  // namespace crl
