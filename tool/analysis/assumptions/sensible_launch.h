#pragma once

#include "model/kernel_model.h"
#include "solver/solver.h"

namespace crl {

/// Facts that contradict each other would prove everything. Drops the stated ones that are to blame
/// and returns them, or else drops all facts.
std::vector<const StatedFact*> dropContradictions(KernelModel& model, Solver& solver);

/// Narrows what the facts leave open of the shape and the arguments, by the assumptions
/// unused-dimension, block-size, in-bounds and distinct-slots. One that contradicts the facts is
/// dropped. The facts must be consistent.
void assumeSensibleLaunch(KernelModel& model, Solver& solver);

}  // namespace crl
