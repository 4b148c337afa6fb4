#include "analysis/assumptions/sensible_launch.h"

#include "analysis/assumptions/launch_assumptions.h"

namespace crl {

std::vector<const StatedFact*> dropContradictions(KernelModel& model, Solver& solver) {
  TermPool& pool = *model.pool;
  std::vector<const StatedFact*> contradicted;
  for (const StatedFact& fact : model.stated) {
    if (fact.condition.isFalse()) contradicted.push_back(&fact);
  }
  if (solver.mayHold(allOf(pool, model.facts))) return contradicted;
  // What the code shows comes first, and then each statement that still fits.
  Term known = allOf(pool, model.facts);
  for (const StatedFact& fact : model.stated) {
    if (!fact.condition.isFalse()) known = beyond(known, fact.condition);
  }
  model.facts.clear();
  if (solver.refutesQuickly(known)) return contradicted;
  for (const StatedFact& fact : model.stated) {
    if (fact.condition.isFalse()) continue;
    if (solver.refutesQuickly(known && fact.condition)) {
      contradicted.push_back(&fact);
    } else {
      known = known && fact.condition;
    }
  }
  model.facts = conjunctsOf(known);
  return contradicted;
}

void assumeSensibleLaunch(KernelModel& model, Solver& solver) {
  LaunchAssumptions assumptions(model, solver);
  assumptions.propagateConstants();
  assumptions.assumeUnusedDimensions();
  assumptions.assumeBlockSize();
  assumptions.propagateConstants();
  assumptions.assumeMasksArePowersOfTwo();
  assumptions.nameComputedExtents();
  assumptions.assumeWholeElements();
  assumptions.assumePositiveSizes();
  assumptions.assumeHalosFit();
  assumptions.assumeDistinctSlots();
  assumptions.tightenIds();
  assumptions.boundBlock();
  model.facts = conjunctsOf(allOf(*model.pool, model.facts));
  assumptions.doubtOverruns();
  assumptions.finish();
}

}  // namespace crl
