#pragma once

#include "solver/solver.h"
#include "model/kernel_model.h"

namespace crl {

/// Narrows what the facts leave open of the shape and the arguments, by the assumptions
/// unused-dimension, block-size and in-bounds. Facts that contradict each other are dropped, and so
/// is an assumption that contradicts them.
void assumeSensibleLaunch(KernelModel& model, Solver& solver);

/// A scalar that all threads share and that the kernel does not compute: an argument, a member of
/// one, or a value in memory that it never writes.
bool isUniformInput(Term atom);

}  // namespace crl
