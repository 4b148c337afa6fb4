#pragma once

#include "model/conflict.h"
#include "model/kernel_model.h"
#include "solver/solver.h"

namespace crl {

/// Tries out mends and facts on each conflict of `verdict`, and notes those that clear it. The
/// model is as it was afterwards, and the kernel's budget too.
void addAdvice(KernelVerdict& verdict, KernelModel& model, LinearSolvers& linear);

}  // namespace crl
