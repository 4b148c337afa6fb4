#pragma once

#include "model/kernel_model.h"
#include "model/rewrite.h"
#include "solver/solver.h"

namespace crl {

/// Adds assumptions to a model's facts, each unless it contradicts them.
class Narrowing {
 public:
  Narrowing(KernelModel& model, Solver& solver)
      : model_(model), pool_(*model.pool), solver_(solver) {}

  // narrowing.cpp
  /// Replaces what the facts fix by its value.
  void propagateConstants();

  // shape.cpp
  void assumeUnusedDimensions();
  void assumeBlockSize();
  void tightenIds();
  void boundBlock();

  // extents.cpp
  void nameComputedExtents();

  // sizes.cpp
  void assumeMasksArePowersOfTwo();
  void assumeWholeElements();
  void assumePositiveSizes();

 private:
  Term factsAround(Term condition) const;
  bool isConsistent(Term extra);
  bool assume(Term condition, Assumption name);
  bool cutsBranch(Substitution& narrow) const;
  /// A new parameter to put in the place of a value.
  Term standIn(Term value, Interval range, bool isDerived);
  Term standIn(Term input, Interval range);

  KernelModel& model_;
  TermPool& pool_;
  Solver& solver_;
};

/// A scalar that all threads share and that the kernel does not compute: an argument, a member of
/// one, or a value in memory that it never writes.
bool isUniformInput(Term atom);

}  // namespace crl
