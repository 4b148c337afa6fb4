#include "analysis/races/divergence.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/query/evidence.h"
#include "analysis/races/witness.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

/// On its way to `exit`, the thread comes to a later barrier of the block in another branch. That
/// one pairs with `barrier`, so the code up to the exit runs beside that of the other threads.
Term waitsElsewhere(const KernelModel& model, const Sync& barrier, const Sync& exit) {
  Terms guards;
  for (const Sync& other : model.syncs) {
    if (other.kind == SyncKind::Barrier && other.scope == Scope::Block &&
        barrier.scope == Scope::Block && !exit.isTrap && barrier.position < other.position &&
        other.position < exit.position && commonDepth(other, barrier) == other.loops.size() &&
        (other.guard && barrier.guard).isFalse())
      guards.push_back(other.guard);
  }
  return anyOf(*model.pool, guards);
}

/// The thread ends instead of getting to this instance of the barrier. The grid's barrier counts
/// its arrivals itself, so it waits for those that have returned too. Only a trap ends that wait.
Term hasLeft(const KernelModel& model, const Sync& barrier) {
  Terms exits;
  for (const Sync& exit : model.syncs) {
    if (exit.kind != SyncKind::Exit || commonDepth(exit, barrier) != exit.loops.size() ||
        (barrier.scope >= Scope::Device && !exit.isTrap))
      continue;
    if (exit.position < barrier.position || (exit.guard && barrier.guard).isFalse())
      exits.push_back(exit.guard && !waitsElsewhere(model, barrier, exit));
    for (const int loop : exit.loops) {
      const Term counter = model.loops[loop].counter;
      exits.push_back(ge(counter, 1) && Substitution(counter, counter - 1)(exit.guard));
    }
  }
  return anyOf(*model.pool, exits);
}

/// The thread misses this instance of the barrier, and has missed none of the loop before.
Term skips(const KernelModel& model, const Sync& barrier) {
  Term skipped = !barrier.guard && !hasLeft(model, barrier);
  for (const int loop : barrier.loops) {
    const bool canLeave = llvm::any_of(model.syncs, [&](const Sync& sync) {
      return sync.kind == SyncKind::Exit && llvm::is_contained(sync.loops, loop);
    });
    const Term counter = model.loops[loop].counter;
    if (canLeave)
      skipped = skipped && (eq(counter, 0) || Substitution(counter, counter - 1)(barrier.guard));
  }
  return skipped;
}

Term isExpected(ThreadPair& pair, const Sync& barrier) {
  if (barrier.scope != Scope::Warp) return pair.model.pool->boolean(true);
  const Term together = pair.inOneGroup(barrier.count);
  if (!barrier.condition.exists()) return together;
  return together && pair.second()(pair.isInMask(barrier.condition));
}

/// A divisor that the host got in a way that was not followed may well divide the block evenly.
Term withFollowedDivisors(Term condition) {
  const auto isUnfollowed = [](Term part) {
    return (part.is(Op::Div) || part.is(Op::Mod)) &&
           llvm::any_of(outerSymbolsOf(part[1]), [](Term size) { return size->symbol->isDerived; });
  };
  const Term followed =
      exactPart(condition, [&](Term part) { return hasPart(part, kParameter, isUnfollowed); });
  if (followed == condition) return condition.pool().boolean(true);
  return followed || doubt(condition.pool(), "a divisor whose computation could not be followed");
}

}  // namespace

Evidence divergenceOf(const Sync& barrier, ThreadPair& pair, Solver& solver) {
  const KernelModel& model = pair.model;
  if (!barrier.guard.has(pair.inOneBlock ? kThread : kThread | kBlock)) return {};
  const Term diverges =
      allOf(*model.pool, {barrier.guard, pair.second(barrier.loops)(skips(model, barrier)),
                          isExpected(pair, barrier), pair.differ, pair.inLaunch});
  return weigh(solver, {diverges, model.premises() && withFollowedDivisors(diverges)});
}

void findDivergentBarriers(ThreadPair& inOneBlock, ThreadPair& inTwoBlocks, Solver& solver,
                           KernelVerdict& verdict) {
  const KernelModel& model = inOneBlock.model;
  std::vector<Conflict>& conflicts = verdict.divergentBarriers;
  for (const Sync& barrier : model.syncs) {
    if (barrier.kind != SyncKind::Barrier || barrier.mayDiverge) continue;
    for (ThreadPair* pair : {&inOneBlock, &inTwoBlocks}) {
      const bool isKnown = llvm::any_of(
          conflicts, [&](const Conflict& c) { return c.barrier->site == barrier.site; });
      if (isKnown || (!pair->inOneBlock && barrier.scope < Scope::Device)) continue;
      const Evidence evidence = divergenceOf(barrier, *pair, solver);
      if (evidence.outcome == Outcome::Unknown)
        verdict.undecidedBarriers.emplace_back(&barrier, evidence.reason);
      if (evidence.outcome != Outcome::Possible) continue;
      Conflict conflict{
          .hazard = Hazard::DivergentBarrier, .barrier = &barrier, .certainty = evidence.certainty};
      addWitness(conflict, evidence.witness, *pair, pair->second(barrier.loops), solver);
      conflicts.push_back(std::move(conflict));
    }
  }
}

}  // namespace crl
