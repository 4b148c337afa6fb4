#include "analysis/ordering/barrier_objects.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analysis/query/thread_pair.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using Uses = std::vector<Sync*>;

/// Null unless all uses expect the same number of arrivals.
Term expectedOf(const Uses& uses) {
  Term expected;
  for (const Sync* use : uses) {
    if (use->kind == SyncKind::Await || !use->expected.exists()) continue;
    if (expected.exists() && expected != use->expected) return {};
    expected = use->expected;
  }
  return expected;
}

/// Each wait with its arrival. Empty unless the two take turns.
std::vector<std::pair<const Sync*, Sync*>> phasesOf(const Uses& uses) {
  std::vector<std::pair<const Sync*, Sync*>> phases;
  std::vector<const Sync*> open;
  for (Sync* use : uses) {
    const auto arrival =
        llvm::find_if(open, [&](const Sync* s) { return s->barrier == use->barrier; });
    if (use->kind == SyncKind::Opaque || (use->kind == SyncKind::Arrive && arrival != open.end()))
      return {};
    if (use->kind == SyncKind::Arrive) open.push_back(use);
    if (use->kind != SyncKind::Await) continue;
    if (arrival == open.end() || (*arrival)->guard != use->guard || (*arrival)->loops != use->loops)
      return {};
    phases.emplace_back(*arrival, use);
    open.erase(arrival);
  }
  if (!open.empty()) phases.clear();
  return phases;
}

/// Whether whole groups of `size` threads arrive, each at barriers that no other group uses.
bool belongsToGroups(const std::vector<std::pair<const Sync*, Sync*>>& phases, std::int64_t size,
                     const KernelModel& model, Solver& solver) {
  ThreadPair pair(model, Pairing::OneBlock);
  const Term together = pair.inOneGroup(size);
  const auto isImpossible = [&](Term condition) {
    return solver.solve({condition && pair.inLaunch, model.premises()}) == Outcome::Impossible;
  };
  return llvm::all_of(llvm::make_second_range(phases), [&](const Sync* one) {
    Substitution& alongside = pair.second(one->loops);
    const Term id = one->barrier.offset;
    const auto staysApart = [&](const Sync* other) {
      return isImpossible(one->guard && pair.second()(other->guard) && !together &&
                          eq(id, pair.second()(other->barrier.offset)));
    };
    return isImpossible(one->guard && together &&
                        (!alongside(one->guard) || ne(id, alongside(id)))) &&
           llvm::all_of(llvm::make_second_range(phases), staysApart);
  });
}

void resolve(const Uses& uses, const KernelModel& model, Solver& solver) {
  const Term expected = expectedOf(uses);
  const auto phases = phasesOf(uses);
  const BarrierId& id = uses[0]->barrier;
  const bool isOfGrid = uses[0]->scope >= Scope::Device && id.object == BarrierId::kNamed;
  const bool isInBlock =
      id.object == BarrierId::kNamed || model.objects[id.object].space == Space::Shared;
  // Where there is no other place to arrive, a thread that skips this one makes it divergent.
  const auto isUniform = [&](const auto& phase) {
    return !phase.second->barrier.offset.has(kThread) &&
           (phases.size() == 1 || !phase.second->guard.has(kThread));
  };
  std::optional<Scope> scope;
  if (phases.empty() || !isInBlock || !expected.exists()) {
  } else if (isOfGrid || (expected == model.threadsPerBlock() && llvm::all_of(phases, isUniform))) {
    scope = isOfGrid ? Scope::Device : Scope::Block;
  } else if (expected.is(Op::Constant) && expected->value > 0 &&
             belongsToGroups(phases, expected->value, model, solver)) {
    scope = Scope::Warp;
  }
  if (scope) {
    for (const auto& [arrival, wait] : phases) {
      wait->kind = SyncKind::Barrier;
      wait->scope = *scope;
      wait->count = expected.constant().value_or(0);
      wait->arrivedAt = arrival->position;
    }
    return;
  }
  for (Sync* use : uses) {
    if (use->kind != SyncKind::Arrive && use->kind != SyncKind::Await) continue;
    use->releases = use->kind == SyncKind::Arrive;
    use->acquires = !use->releases;
    use->kind = SyncKind::Opaque;
    use->reason = "which threads meet in each phase of " +
                  (id.object == BarrierId::kNamed ? "a named barrier"
                                                  : "'" + model.objects[id.object].name + "'");
  }
}

}  // namespace

void resolveBarrierObjects(KernelModel& model, Solver& solver) {
  // Barriers with different constant numbers or offsets have nothing to do with each other.
  std::map<int, bool> hasComputedId;
  for (const Sync& sync : model.syncs) {
    if (sync.barrier.offset.exists())
      hasComputedId[sync.barrier.object] |= !sync.barrier.offset.is(Op::Constant);
  }
  std::map<std::pair<int, std::int64_t>, Uses> barriers;
  for (Sync& sync : model.syncs) {
    const auto& [object, offset] = sync.barrier;
    if (!offset.exists()) continue;
    const bool isApart = offset.is(Op::Constant) && (!hasComputedId[object] || offset->value < 0);
    barriers[{object, isApart ? offset->value : 0}].push_back(&sync);
  }
  for (const auto& [id, uses] : barriers) resolve(uses, model, solver);
}

}  // namespace crl
