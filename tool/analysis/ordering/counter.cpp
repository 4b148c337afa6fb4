#include "analysis/ordering/counter.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"

namespace crl {
namespace {

/// The runs in the loops of `step` from `level` inwards.
Term runsWithin(const Counter::Step& step, std::size_t level, const Timeline& timeline) {
  Term runs = timeline.pool.constant(1);
  for (const int loop : llvm::drop_begin(step.add->loops, level)) {
    if (!llvm::is_contained(step.loops, loop)) continue;
    const Term trips = timeline.tripsOf(loop);
    if (!trips.exists()) return {};
    runs = runs * trips;
  }
  return runs;
}

std::optional<Counter> counterOf(const SyncWord& word, const Timeline& timeline, Words& words) {
  if (!word.isRegular || !word.initial.exists()) return std::nullopt;
  Counter counter;
  for (const Access* write : word.writes) {
    const Term stored = storedBy(*write);
    counter.isReset |= !adds(*write) || write->atomic == AtomicOp::Increment;
    if (!adds(*write)) {
      if (!setsValue(*write) || stored != word.initial) return std::nullopt;
      continue;
    }
    const std::int64_t direction = stored->range.high < 0 ? -1 : 1;
    if (!counter.steps.empty() && direction != counter.direction) return std::nullopt;
    counter.direction = direction;
    const Term amount = stored * direction;
    Counter::Step step{write, amount, timeline.pool.constant(0), amount, {}, true};
    llvm::SmallVector<std::pair<Term, Term>, 2> cases{{write->guard, amount}};
    if (amount.is(Op::Ite) && !amount.has(kData)) {
      cases = {{write->guard && amount[0], amount[1]}, {write->guard && !amount[0], amount[2]}};
      step.least = minimum(amount[1], amount[2]);
    }
    for (const auto& [guard, each] : cases) {
      if (each.has(kVarying | kWritten) || each->presumedLow < 0) return std::nullopt;
      const Participants threads = participantsOf(*write, guard, timeline, words);
      step.ofAll = step.ofAll + threads.most * each;
      step.loops = threads.loops;
      step.isExact &= threads.isExact;
    }
    counter.steps.push_back(std::move(step));
  }
  // Nobody counts down from zero, so such a counter was set out of sight.
  if (counter.steps.empty() || (counter.direction < 0 && word.isAssumedClear)) return std::nullopt;
  return counter;
}

}  // namespace

const std::optional<Counter>& Counters::of(const Access& atomic) {
  const auto [entry, isNew] = known_.try_emplace(&atomic);
  if (isNew) entry->second = counterOf(words_.of(atomic), timeline_, words_);
  return entry->second;
}

Term Counter::runs(const Step& step, const Timeline& timeline) const {
  return runsWithin(step, 0, timeline);
}

Term Counter::runsUpTo(const Step& step, const Moment& moment, const Timeline& timeline) const {
  const std::size_t depth = commonDepth(*step.add, *moment.event);
  Term count = step.add->position <= moment.position ? runsWithin(step, depth, timeline)
                                                     : timeline.pool.constant(0);
  for (std::size_t level = 0; level < depth && count.exists(); ++level) {
    if (!llvm::is_contained(step.loops, step.add->loops[level])) continue;
    const Term each = runsWithin(step, level + 1, timeline);
    count = each.exists() ? count + moment.counters[level] * each : each;
  }
  return count;
}

Term Counter::total(const Timeline& timeline) const {
  Term sum = timeline.pool.constant(0);
  for (const Step& step : steps) {
    const Term count = runs(step, timeline);
    if (!count.exists()) return {};
    sum = sum + step.ofAll * count;
  }
  return sum;
}

}  // namespace crl
