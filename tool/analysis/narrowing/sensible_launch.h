#pragma once

#include "model/kernel_model.h"
#include "solver/solver.h"

namespace crl {

/// Narrows what the facts leave open of the shape and the arguments, by the assumptions
/// unused-dimension, block-size and in-bounds. Facts that contradict each other are dropped, and so
/// is an assumption that contradicts them.
void assumeSensibleLaunch(KernelModel& model, Solver& solver);

}  // namespace crl
