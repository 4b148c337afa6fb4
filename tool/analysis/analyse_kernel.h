#pragma once

#include "analysis/linear_solver.h"
#include "model/conflict.h"

namespace crl {

/// Classifies each store of `model` and finds its divergent barriers. It first narrows the model by
/// the default assumptions.
KernelVerdict analyseKernel(KernelModel& model, LinearSolver& linear);

}  // namespace crl
