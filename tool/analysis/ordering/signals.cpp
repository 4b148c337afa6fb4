#include "analysis/ordering/signals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {
namespace {

/// The threads between the giver and the taker. Two take in a barrier that gathers and then
/// spreads.
constexpr int kMostRelays = 2;

}  // namespace

/// With `onObject`, only waits on that object count.
bool Signals::waitsFirst(const Access& write, int onObject) const {
  return llvm::any_of(waits_.readsBefore(write), [&](const Access* read) {
    const bool isRetry = read == &write && !write.guard.isTrue() && !adds(write);
    return !isRetry && (onObject < 0 || read->object == onObject) &&
           !(read->guard && write.guard).isFalse();
  });
}

Term Signals::isHeldBack(const Moment& write, const Question& question) const {
  if (adds(write.access()) && question.needsNoFence(write.access()))
    return timeline_.precedes(question.giver, write);
  return timeline_.releases(question.giver, write, question.taker);
}

/// Whether the giver may have any say in what `read` sees.
bool Signals::concerns(const Access& read, const Question& question) {
  if (question.needsNoFence(read) && !timeline_.hasFences())
    return llvm::any_of(words_.of(read).writes, [](const Access* write) { return adds(*write); });
  return llvm::any_of(words_.of(read).writes, [&](const Access* write) {
    const auto isIt = [&](const Moment& signal) { return signal.event == write; };
    const auto isRelayed = [&](const Access* earlier) { return earlier->object != read.object; };
    return llvm::any_of(question.signals, isIt) ||
           llvm::any_of(waits_.readsBefore(*write), isRelayed) ||
           (write->guard.has(kAtomicResult) && !write->offset.is(Op::Constant));
  });
}

/// Null if it is not known.
Term Signals::startOf(const Access& read) {
  const SyncWord& word = words_.of(read);
  if (!word.isAssumedClear) return word.initial;
  TermPool& pool = timeline_.pool;
  // A loop that would never have to wait is there for a first value that is not in sight.
  const auto neverWaits = [&](const Waits::Spin& spin) {
    const auto endsAt = [&](Term value) {
      return Substitution(spin.result, value)(spin.end->condition);
    };
    return spin.read == &read && read.atomic != AtomicOp::CompareExchange &&
           endsAt(word.initial).isTrue() && llvm::all_of(word.writes, [&](const Access* write) {
             return setsValue(*write) && !endsAt(storedBy(*write)).isFalse();
           });
  };
  if (llvm::any_of(waits_.spins(), neverWaits)) return {};
  const auto clears = [](const Access* write) {
    return write->atomic == AtomicOp::Increment ||
           (setsValue(*write) && storedBy(*write).equals(0));
  };
  if (!word.isLeftover || word.writes.empty() || llvm::any_of(word.writes, clears))
    return word.initial;
  const auto& counter = counters_.of(read);
  const Term left = counter ? counter->total(timeline_) : storedBy(*word.writes.back());
  // An argument may tell one launch's signals from another's.
  const auto isGeneration = [&](const NamedTerm& argument) {
    return !counter && (argument.term == left || left.has(kParameter));
  };
  if (!left.exists() || left.has(kVarying) || llvm::any_of(timeline_.model.arguments, isGeneration))
    return {};
  Term& isRelaunched = isRelaunched_[read.object];
  if (!isRelaunched.exists()) isRelaunched = pool.variable({Role::Counter, "relaunched", {0, 1}});
  return left * isRelaunched;
}

/// The thread of `moment`, or its leader, has changed the word of `read` by then, at a position
/// past `after`.
Term Signals::hasWritten(const Moment& moment, const Moment& read, int after) {
  Term written = timeline_.pool.boolean(false);
  for (const Access* write : words_.of(read.access()).writes) {
    if (write == moment.event || write->position <= after) continue;
    for (const Moment& run : timeline_.withLeaders(timeline_.preceding(*write, moment))) {
      written = written || (timeline_.happens(run, moment) && timeline_.atOneAddress(run, read) &&
                            timeline_.precedes(run, moment));
    }
  }
  return written;
}

/// The condition that `read` gives `result`. It holds for the word's first value at least, so it
/// may be applied to a read that does not happen.
Term Signals::observable(const Moment& read, Term result, Question& question, int depth) {
  const Access& atomic = read.access();
  const SyncWord& word = words_.of(atomic);
  if (word.isAssumedClear) question.used.insert(Assumption::StartsClear);
  const auto setsFlag = [&](const Access* write) {
    return setsValue(*write) ||
           (write->atomic == AtomicOp::Or && word.initial == timeline_.pool.constant(0) &&
            storedBy(*write).is(Op::Constant) && storedBy(*write) == storedBy(*word.writes[0]));
  };
  const bool isInduction =
      question.inductionRead != nullptr && question.inductionRead->access().object == atomic.object;
  if (word.isRegular && ++question.observations <= limits::kWaitsPerSyncChain &&
      timeline_.pool.work() <= question.workLimit && depth <= kMostRelays + (isInduction ? 1 : 0)) {
    if (const auto& counter = counters_.of(atomic))
      return ofCounter(*counter, read, result, question, depth);
    if (llvm::all_of(word.writes, setsFlag)) return ofFlag(read, result, question, depth);
    const auto setsBits = [&](const Access* write) {
      return write->atomic == AtomicOp::Or && !waitsFirst(*write) && write->loops.empty();
    };
    if (word.initial == timeline_.pool.constant(0) && !word.isLeftover &&
        llvm::all_of(word.writes, setsBits))
      return ofBits(read, result, question);
  }
  const Term start = startOf(atomic);
  const Term perhaps = words_.doubtAbout(atomic);
  if (!start.exists()) return perhaps;
  return perhaps ||
         (eq(result, start) && !hasWritten(read, read) && !hasWritten(question.giver, read));
}

/// The condition that the values which let a thread through to `moment` can be seen.
Term Signals::reached(const Moment& moment, Question& question, int depth) {
  if (timeline_.pool.work() > question.workLimit)
    return words_.doubtAbout(question.signals[0].access());
  const Term known = waits_.endedBefore(moment, question.signals);
  const auto isAcquired = [&](const Moment& read) {
    if (question.needsNoFence(read.access()) && counters_.of(read.access()))
      return timeline_.precedes(read, moment);
    return timeline_.acquires(read, moment, question.giver);
  };
  Terms limits;
  for (const Term result : testedResults(timeline_.at(moment, moment.event->guard) && known)) {
    const std::optional<Moment> read = words_.originOf(result);
    if (!read) continue;
    const Term acquired = isAcquired(*read);
    if (acquired.isFalse() || !concerns(read->access(), question) ||
        exclusion_.isLock(read->access())) {
      continue;
    }
    limits.push_back(implies(acquired, observable(*read, result, question, depth)));
  }
  for (const Access& atomic : timeline_.model.accesses) {
    if (!timeline_.hasFences() || !atomic.isAtomic() || !atomic.reads) continue;
    const auto isOnWord = [&](const Moment& signal) { return mayOverlap(signal.access(), atomic); };
    if (llvm::any_of(question.signals, isOnWord) &&
        waits_.mayHide(atomic, moment, question.signals)) {
      limits.push_back(implies(
          anyOf(timeline_.pool,
                llvm::map_to_vector(timeline_.withLeaders(timeline_.preceding(atomic, moment)),
                                    isAcquired)),
          words_.doubtAbout(atomic)));
    }
  }
  const Term limited = allOf(timeline_.pool, limits);
  return limited.isTrue() ? limited : known && limited;
}

Term Signals::reachedWithout(const Moment& giver, const Moment& taker, Assumptions& used) {
  Question question{giver, taker, used, timeline_.pool.work() + limits::kWorkPerSyncChain};
  const Access& own = giver.access();
  const bool isOnWord = own.isAtomic() && !taker.access().isAtomic();
  if (!timeline_.hasFences() && !(isOnWord && taker.event->guard.has(kAtomicResult)))
    return timeline_.pool.boolean(true);
  if (adds(own) && changesMemory(own) && question.needsNoFence(own))
    question.signals.push_back(giver);
  // In the order in which the giver gets to them.
  for (const bool isAfter : {true, false}) {
    for (const Access& write : timeline_.model.accesses) {
      if (!write.isAtomic() || !changesMemory(write) || (write.position > own.position) != isAfter)
        continue;
      for (Moment& run : timeline_.withLeaders(timeline_.following(write, giver))) {
        if (!(timeline_.happens(run, giver) && isHeldBack(run, question)).isFalse())
          question.signals.push_back(std::move(run));
      }
    }
  }
  return question.signals.empty() ? timeline_.pool.boolean(true) : reached(taker, question, 0);
}

MissingHalf Signals::missingHalf(const Moment& giver, const Moment& taker) {
  for (const Access* read : waits_.readsBefore(*taker.event)) {
    // A slot that is drawn from a counter is not waited for.
    const auto isSpun = [&](const Waits::Spin& spin) { return spin.read == read; };
    const auto picksTicket = [&](Term test) {
      return test.is(Op::IsZero) && !test[0].is(Role::AtomicResult) && test.has(kAtomicResult);
    };
    if (read->object == taker.access().object ||
        (adds(*read) && changesMemory(*read) && llvm::none_of(waits_.spins(), isSpun) &&
         llvm::none_of(conjunctsOf(taker.event->guard), picksTicket))) {
      continue;
    }
    for (const Access& write : timeline_.model.accesses) {
      if (!write.isAtomic() || !changesMemory(write) || !mayOverlap(write, *read)) continue;
      Term isSent = timeline_.pool.boolean(false);
      Term isReleased = isSent;
      for (const Moment& run : timeline_.withLeaders(timeline_.following(write, giver))) {
        if (write.position < giver.position || timeline_.happens(run, giver).isFalse()) continue;
        isSent = isSent || timeline_.precedes(giver, run);
        isReleased = isReleased || timeline_.releases(giver, run, taker);
      }
      if (isSent.isFalse()) continue;
      const bool isAcquired = llvm::any_of(
          timeline_.withLeaders(timeline_.preceding(*read, taker)),
          [&](const Moment& run) { return !timeline_.acquires(run, taker, giver).isFalse(); });
      if (isReleased.isFalse()) return isAcquired ? MissingHalf::Release : MissingHalf::Both;
      if (!isAcquired) return MissingHalf::Acquire;
    }
  }
  return MissingHalf::None;
}

}  // namespace crl
