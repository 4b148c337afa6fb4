#pragma once

#include "executor/gpu/outcome.h"
#include "executor/gpu/plan.h"

namespace crl::executor {

/// Runs every thread of the plan's blocks. None of the kernel's code runs natively.
RunOutcome simulate(const Program& program, const LaunchPlan& plan);

}  // namespace crl::executor
