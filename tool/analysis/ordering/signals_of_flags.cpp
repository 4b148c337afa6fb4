// What a wait on a flag, or on a word of flags, can see.

#include <llvm/ADT/STLExtras.h>

#include "analysis/ordering/signals.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

/// A flag holds its first value, or one that some thread has stored.
Term Signals::ofFlag(const Moment& read, Term result, Question& question, int depth) {
  const Access& atomic = read.access();
  const SyncWord& word = words_.of(atomic);
  const Term perhaps = words_.doubtAbout(atomic);
  // Which of the stores is the latest is not followed, so none is sure to be seen once the word
  // returns to earlier values.
  const bool goesRound = llvm::any_of(word.writes, [&](const Access* write) {
    const Term value = storedBy(*write);
    const auto rises = [&](int loop) {
      return splitBy(value, timeline_.model.loops[loop].counter).quotient->presumedLow > 0;
    };
    return !write->loops.empty() && write != &atomic && llvm::none_of(write->loops, rises) &&
           (value.has(kCounter) || value != storedBy(*word.writes[0]));
  });
  const auto isLatest = [&](int position) { return perhaps || !hasWritten(read, read, position); };
  const Term start = startOf(atomic);
  Term seen = start.exists() ? eq(result, start) && isLatest(-1) : perhaps;
  for (const Access* write : word.writes) {
    const Moment run = timeline_.any(*write);
    const Term value = storedBy(*write);
    Term supplies = eq(result, timeline_.at(run, value)) && timeline_.happens(run) &&
                    timeline_.atOneAddress(run, read) && !timeline_.precedes(read, run) &&
                    !isHeldBack(run, question);
    if (supplies.isFalse()) continue;
    if (waitsFirst(*write)) supplies = supplies && reached(run, question, depth + 1);
    seen = seen ||
           (supplies && (goesRound || value.has(kWritten) ? perhaps : isLatest(write->position)));
  }
  return seen;
}

/// A bit that the giver has yet to set stays clear, unless another thread sets it.
Term Signals::ofBits(const Moment& read, Term result, Question& question) {
  const SyncWord& word = words_.of(read.access());
  Term seen = ge(result, 0);
  for (const Moment& signal : question.signals) {
    if (!llvm::is_contained(word.writes, signal.event)) continue;
    const Term bits = timeline_.at(signal, storedBy(signal.access()));
    Term mayBe = eq(bitAnd(result, bits), 0);
    for (const Access* write : word.writes) {
      const Moment run = timeline_.any(*write);
      const Term others = timeline_.at(run, storedBy(*write));
      const bool areSingle = (others.is(Op::Pow2) && bits.is(Op::Pow2));
      mayBe = mayBe || (timeline_.happens(run) && timeline_.atOneAddress(run, read) &&
                        !isHeldBack(run, question) &&
                        (areSingle ? eq(others[0], bits[0]) : truth(bitAnd(others, bits))));
    }
    seen = seen && implies(timeline_.happens(signal, question.giver) &&
                               isHeldBack(signal, question) && timeline_.atOneAddress(signal, read),
                           mayBe);
  }
  return seen;
}

}  // namespace crl
