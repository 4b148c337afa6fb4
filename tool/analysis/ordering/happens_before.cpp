#include "analysis/ordering/happens_before.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/ordering/tickets.h"
#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {
namespace {

/// What a wait saw is decided by the schedule, not by the input. As a plain variable it leaves a
/// witness certain. Values that `guards` use too, and tickets and claims, stay as they are.
Term withScheduleChoices(Term condition, Term guards,
                         const llvm::DenseSet<const Symbol*>& tickets) {
  Substitution choices;
  walk(condition, [&](Term part) {
    if (!part.has(kAtomicResult)) return false;
    if (!part.is(Role::AtomicResult) && !part.is(Op::Least)) return true;
    if (!contains(guards, part) && !tickets.contains(part->symbol))
      choices.replace(part, part.pool().variable({Role::Counter, "seen", part->range}));
    return false;
  });
  return choices(condition);
}

}  // namespace

HappensBefore::HappensBefore(const KernelModel& model, Solver& solver, Pairing pairing)
    : pair(model, pairing),
      barriers_(pair),
      timeline_(pair),
      words_(timeline_, solver),
      waits_(timeline_, words_),
      counters_(timeline_, words_),
      exclusion_(timeline_, words_, counters_, waits_),
      signals_(timeline_, words_, counters_, waits_, exclusion_),
      opaque_(timeline_, waits_) {
  for (const Sync& sync : model.syncs) {
    landmarks_.push_back(sync.position);
    mayHandOver_ |= sync.kind == SyncKind::Opaque;
  }
  for (const Access& access : model.accesses) {
    if (access.isAtomic()) landmarks_.push_back(access.position);
    mayHandOver_ |= access.isAtomic();
  }
  llvm::sort(landmarks_);
  for (const Access& access : model.accesses) {
    if (!access.isAtomic() || !timeline_.hasFences()) continue;
    for (const Term result : testedResults(eq(access.offset, 0) && access.guard))
      tickets_.insert(result->symbol);
  }
  for (const Waits::Spin& spin : waits_.spins()) tickets_.erase(spin.result->symbol);
}

HappensBefore::Context HappensBefore::contextOf(const Access& access) const {
  const auto passed = llvm::upper_bound(landmarks_, access.position) - landmarks_.begin();
  const bool mayBeOnWord = llvm::any_of(pair.model.accesses, [&](const Access& atomic) {
    return atomic.isAtomic() && atomic.object == access.object;
  });
  return {static_cast<int>(passed) * 2 + (access.isAtomic() ? 0 : 1),
          access.guard,
          access.loops,
          mayBeOnWord ? access.object : -1,
          access.completion,
          access.isNonCoherent};
}

HappensBefore::ReleaseAcquire HappensBefore::chainBetween(const Access& first, const Access& second,
                                                          Substitution& ofSecond) {
  const Moment a = timeline_.own(first);
  const Moment b = timeline_.renamed(second, ofSecond);
  ReleaseAcquire chain{timeline_.pool.boolean(true)};
  Term byAtomics = chain.unordered;
  for (const auto& [giver, taker] : {std::pair(a, b), std::pair(b, a)}) {
    if (taker.access().isNonCoherent) continue;
    chain.unordered = chain.unordered && opaque_.leavesUnordered(giver, taker);
    if (pair.pairing == Pairing::OneThread) continue;
    byAtomics = byAtomics && signals_.reachedWithout(giver, taker, chain.assumptions);
    if (chain.missingHalf == MissingHalf::None)
      chain.missingHalf = signals_.missingHalf(giver, taker);
  }
  if (pair.pairing != Pairing::OneThread && !first.isNonCoherent && !second.isNonCoherent)
    byAtomics = byAtomics && exclusion_.overlaps(a, b, chain.assumptions);
  if (!byAtomics.isTrue() && (first.isAsync() || second.isAsync()))
    byAtomics = byAtomics || doubt(timeline_.pool, "whether a copy has ended by the next signal");
  chain.unordered = withScheduleChoices(chain.unordered && byAtomics,
                                        first.guard && ofSecond(second.guard), tickets_);
  return chain;
}

llvm::SmallVector<Interleaving, 2> HappensBefore::interleavings(const Access& first,
                                                                const Access& second) {
  auto ways = barriers_.interleavings(first, second);
  if (!mayHandOver_ || ways.empty()) return ways;
  const Context one = contextOf(first);
  const Context other = contextOf(second);
  for (Interleaving& way : ways) {
    const auto [entry, isNew] = chains_.try_emplace({one, other, way.shared});
    if (isNew && work_ > limits::kWorkOnSyncChains) {
      entry->second = {doubt(timeline_.pool, "more hand-offs than can be followed")};
    } else if (isNew) {
      const std::size_t before = timeline_.pool.work();
      entry->second = chainBetween(first, second, pair.second(way.shared));
      work_ += timeline_.pool.work() - before;
    }
    const ReleaseAcquire& chain = entry->second;
    way.condition = way.condition && chain.unordered;
    if (way.missingHalf == MissingHalf::None) way.missingHalf = chain.missingHalf;
    way.assumptions = chain.assumptions;
  }
  return ways;
}

Term HappensBefore::ofAtomicResults(Term query, Assumptions& used) {
  return uniqueTickets(query, timeline_, words_, counters_, used);
}

}  // namespace crl
