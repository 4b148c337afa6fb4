#pragma once

#include "solver/solver.h"
#include "model/conflict.h"

namespace crl {

/// Classifies each store of `model` and finds its divergent barriers. It first narrows the model by
/// the default assumptions.
KernelVerdict analyseKernel(KernelModel& model, LinearSolvers& linear);

}  // namespace crl
