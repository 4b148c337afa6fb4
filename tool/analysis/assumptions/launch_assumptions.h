#pragma once

#include "analysis/assumptions/attribution.h"
#include "analysis/assumptions/inputs.h"
#include "model/rewrite.h"
#include "solver/solver.h"

namespace crl {

/// Adds assumptions beside a model's facts, each unless it contradicts them.
class LaunchAssumptions {
 public:
  LaunchAssumptions(KernelModel& model, Solver& solver)
      : model_(model), pool_(*model.pool), solver_(solver), attribution_(model) {}

  // launch_assumptions.cpp
  /// Replaces what the facts fix by its value.
  void propagateConstants();
  /// Tells each store what has been assumed for it.
  void finish() { attribution_.finish(); }

  // shape.cpp
  void assumeUnusedDimensions();
  void assumeBlockSize();
  void tightenIds();
  void boundBlock();

  // overruns.cpp
  void doubtOverruns();

  // extents.cpp
  void nameComputedExtents();

  // slots.cpp
  void assumeDistinctSlots();

  // sizes.cpp
  void assumeMasksArePowersOfTwo();
  void assumeWholeElements();
  void assumePositiveSizes();
  void assumeHalosFit();

 private:
  Term premisesAround(Term condition) const;
  bool isConsistent(Term extra);
  bool assume(Term condition, Assumption name);
  void assumeBlockExtent(int axis);
  bool assumeOfBlock(Term condition, Assumption name);
  bool cutsBranch(Substitution& narrow) const;
  /// A new parameter to put in the place of a value.
  Term standIn(Term value, Interval range);

  KernelModel& model_;
  TermPool& pool_;
  Solver& solver_;
  Attribution attribution_;
};

}  // namespace crl
