#pragma once

#include "analysis/earlier_verdicts.h"
#include "solver/solver.h"

namespace crl {

/// Analyses the launches of one kernel, which share a budget for queries that stay open.
class KernelAnalysis {
 public:
  explicit KernelAnalysis(LinearSolvers& linear) : linear_(linear) { linear.startKernel(); }

  /// Classifies each store of `model` and finds its divergent barriers. It first narrows the model
  /// by the default assumptions.
  KernelVerdict analyse(KernelModel& model);

 private:
  LinearSolvers& linear_;
  EarlierVerdicts earlier_;
};

}  // namespace crl
