#pragma once

// The prover: the first engine. From the model of one launch it computes a class for each store,
// a witness for each race, and the barriers that diverge.
//
// It uses the two-thread reduction, as GPUVerify does (Betts et al., "The Design and Implementation
// of a Verification Technique for GPU Kernels", TOPLAS 2015): a launch is free of races if any two
// distinct threads are. For each pair of accesses it builds a race query, the condition that two
// threads reach them, that their bytes overlap (overlap/) and that nothing orders them (ordering/).
// No solution is a proof. A solution that rests on no approximation is a witness. Anything else
// leaves the store undecided.
//
// It can miss a race in a launch that breaks a named assumption (assumptions/), a race that needs
// an index to overflow or to leave its object, and any race between two launches.

#include "analysis/earlier_verdicts.h"
#include "solver/solver.h"

namespace crl {

/// Whether there is anything to judge. The prover leaves any other model without assumptions.
bool hasEvents(const KernelModel& model);
/// The default ones on its shape and its arguments. Its facts must be consistent.
void addAssumptions(KernelModel& model, Solver& solver);

/// Analyses the launches of one kernel, which share a budget for queries that stay open.
class KernelAnalysis {
 public:
  explicit KernelAnalysis(LinearSolvers& linear) : linear_(linear) { linear.startKernel(); }

  /// Classifies each store of `model` and finds its divergent barriers. It first adds the default
  /// assumptions to the model.
  KernelVerdict analyse(KernelModel& model);

 private:
  LinearSolvers& linear_;
  EarlierVerdicts earlier_;
};

}  // namespace crl
