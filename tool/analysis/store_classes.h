#pragma once

#include "analysis/earlier_verdicts.h"
#include "analysis/races/dependence.h"
#include "model/conflict.h"
#include "solver/solver.h"

namespace crl {

/// Pairs the stores of a launch with its other accesses, and keeps each site's worst conflict. It
/// finds the divergent barriers too. The model must have its assumptions.
KernelVerdict classifyStores(const KernelModel& model, const std::vector<Dependence>& dependences,
                             Solver& solver, EarlierVerdicts& earlier);

}  // namespace crl
