#include "analysis/analyse_kernel.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/advice.h"
#include "analysis/assumptions/rewrite_model.h"
#include "analysis/assumptions/sensible_launch.h"
#include "analysis/ordering/barrier_objects.h"
#include "analysis/polling.h"
#include "analysis/store_classes.h"

namespace crl {

bool hasEvents(const KernelModel& model) {
  const auto isBarrier = [](const Sync& sync) {
    return sync.kind == SyncKind::Barrier || sync.kind == SyncKind::Await;
  };
  return !model.accesses.empty() || llvm::any_of(model.syncs, isBarrier);
}

void addAssumptions(KernelModel& model, Solver& solver) {
  resolveForwardedLoads(model);
  assumeSensibleLaunch(model, solver);
}

KernelVerdict KernelAnalysis::analyse(KernelModel& model) {
  model.pool->renewWork();
  Solver solver(linear_);
  if (!hasEvents(model) && model.stated.empty()) return {};
  const std::vector<const StatedFact*> contradicted = dropContradictions(model, solver);
  if (!hasEvents(model)) return {.contradicted = contradicted};
  const std::vector<Dependence> dependences = dependencesOf(model);
  addAssumptions(model, solver);
  promotePolledFlags(model);
  resolveBarrierObjects(model, solver);
  KernelVerdict verdict = classifyStores(model, dependences, solver, earlier_);
  verdict.contradicted = contradicted;
  addAdvice(verdict, model, linear_);
  return verdict;
}

}  // namespace crl
