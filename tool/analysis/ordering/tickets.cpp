#include "analysis/ordering/tickets.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"

namespace crl {
namespace {

/// Whether two atomics never undo each other.
bool worksAlike(const Access& a, const Access& b) {
  const auto direction = [](const Access& add) {
    const Term amount = storedBy(add);
    return amount->presumedLow >= 0 ? 1 : -static_cast<int>(amount->range.high <= 0);
  };
  if (adds(a) && adds(b)) return direction(a) == direction(b) && direction(a) != 0;
  return a.atomic == b.atomic && (a.atomic == AtomicOp::And || a.atomic == AtomicOp::Or ||
                                  a.result[kAtomicComparand] == b.result[kAtomicComparand]);
}

/// Whether `write` leaves the word taken, as when the winner of `claim` marks its work as done.
bool keepsClaim(const Access& write, const Access& claim) {
  return claim.atomic == AtomicOp::CompareExchange && setsValue(write) &&
         eq(storedBy(write), claim.result[kAtomicComparand]).isFalse();
}

struct Context {
  const Timeline& timeline;
  Words& words;
  Counters& counters;
};

/// What is left to draw after `ticket`, at most. Null if that is not known.
Term leftAfter(Term ticket, const Access& draw, Context context) {
  const SyncWord& word = context.words.of(draw);
  const std::optional<Counter>& counter = context.counters.of(draw);
  const Term total = counter && adds(draw) ? counter->total(context.timeline) : Term();
  if (!total.exists() || (word.isLeftover && !counter->isReset)) return {};
  return total - (ticket + ticket[kAtomicOperand] - word.initial) * counter->direction;
}

/// Whether only the holder of the last ticket makes `reset`, so that no draw can follow it.
bool isByLastTicket(const Access& reset, const Access& draw, Context context) {
  return llvm::any_of(collect(reset.guard, Role::AtomicResult), [&](Term ticket) {
    if (ticket->symbol->index != draw.object || ticket.has(kBound)) return false;
    const Term left = leftAfter(ticket, draw, context);
    return left.exists() && !context.words.isPossible(reset.guard && ge(left, 1));
  });
}

/// The condition that nothing undoes the earlier of two draws before the later one. Null if that
/// cannot be told.
Term isUndisturbed(const Moment& a, const Moment& b, Context context) {
  const auto& [timeline, words, counters] = context;
  const Access& first = a.access();
  const Access& second = b.access();
  if (!worksAlike(first, second)) return {};
  std::size_t resetLevels = 0;
  for (const Access* other : words.of(first).writes) {
    if (worksAlike(*other, first) || keepsClaim(*other, first) ||
        isByLastTicket(*other, first, context))
      continue;
    if ((other->position < first.position) != (other->position < second.position) ||
        words.mayBeConcurrent(*other, first) || words.mayBeConcurrent(*other, second)) {
      return {};
    }
    resetLevels = std::max(resetLevels, commonDepth(*other, first));
  }
  Term same =
      timeline.atOneAddress(a, b) && timeline.covers(std::min(first.scope, second.scope), a, b);
  for (std::size_t level = 0; level < std::min(resetLevels, b.counters.size()); ++level)
    same = same && eq(a.counters[level], b.counters[level]);
  return same;
}

/// The condition that an `atomicInc` does not go round. A limit that is not a constant is taken to
/// be large enough.
Term staysBelowLimit(const Access& draw, Context context) {
  const Timeline& timeline = context.timeline;
  TermPool& pool = timeline.pool;
  const Term limit = draw.result[kAtomicComparand];
  // A limit such as `UINT_MAX` is how programs say that there is none.
  constexpr std::int64_t kNoLimit = std::int64_t{1} << 30;
  if (draw.atomic != AtomicOp::Increment || !limit.is(Op::Constant) || limit->value >= kNoLimit)
    return pool.boolean(true);
  const std::optional<Counter>& counter = context.counters.of(draw);
  const Term total = counter ? counter->total(timeline) : Term();
  // Where the data or the arguments decide how many draw, a ring of this size is meant to hold
  // them.
  constexpr std::int64_t kLeastCapacity = kLargestBlock - 1;
  if (!total.exists() || !total.is(Op::Constant) || draw.guard.has(kData))
    return pool.boolean(limit->value >= kLeastCapacity ||
                        (total.exists() && le(total, limit + 1).isTrue()));
  return le(total, limit + 1);
}

Term keptApart(Term a, Term b, const Access& draw) {
  if (adds(draw)) {
    const bool rises = a[kAtomicOperand]->presumedLow >= 0;
    const auto precedes = [&](Term x, Term y) {
      return rises ? le(x + x[kAtomicOperand], y) : le(y, x + x[kAtomicOperand]);
    };
    return precedes(a, b) || precedes(b, a);
  }
  if (draw.atomic == AtomicOp::And || draw.atomic == AtomicOp::Or) {
    const auto precedes = [&](Term x, Term y) {
      const Term bits = x[kAtomicOperand];
      return draw.atomic == AtomicOp::Or ? eq(bitAnd(y, bits), bits) : eq(bitAnd(y, -bits - 1), 0);
    };
    return precedes(a, b) || precedes(b, a);
  }
  return !(succeeds(a, draw.atomic) && succeeds(b, draw.atomic) &&
           eq(a[kAtomicComparand], b[kAtomicComparand]));
}

}  // namespace

Term uniqueTickets(Term query, const Timeline& timeline, Words& words, Counters& counters,
                   Assumptions& used) {
  using enum AtomicOp;
  const Context context{timeline, words, counters};
  std::vector<std::pair<Term, Moment>> draws;
  Terms facts;
  for (const Term a : collect(query, Role::AtomicResult)) {
    const std::optional<Moment> first = words.originOf(a);
    if (!first || !changesMemory(first->access())) continue;
    const Access& draw = first->access();
    if (!llvm::is_contained({Add, Increment, Exchange, CompareExchange, And, Or}, draw.atomic))
      continue;
    if (draw.atomic == Increment) facts.push_back(le(a, a[kAtomicComparand]));
    const Term isUnique = staysBelowLimit(draw, context);
    if (adds(draw) && a[kAtomicOperand]->presumedLow >= 0 &&
        isUndisturbed(*first, *first, context).exists()) {
      facts.push_back(ge(a, 0));
    }
    // Only a hand-off turns on how far a counter gets, and a list may well go on from an earlier
    // launch.
    if (const Term left = timeline.hasFences() ? leftAfter(a, draw, context) : Term();
        left.exists()) {
      facts.push_back(ge(left, 0) || eq(a, words.of(draw).initial));
      if (words.of(draw).isAssumedClear) used.insert(Assumption::StartsClear);
    }
    for (const auto& [b, second] : draws) {
      if (second.access().object != draw.object) continue;
      const Term undisturbed = isUndisturbed(*first, second, context);
      if (!undisturbed.exists()) continue;
      const Term isOne = first->event == second.event
                             ? allEqual(a->operands.drop_front(kAtomicThreadIds),
                                        b->operands.drop_front(kAtomicThreadIds))
                             : query.pool().boolean(false);
      facts.push_back(implies(isUnique && undisturbed && !isOne, keptApart(a, b, draw)));
    }
    draws.emplace_back(a, *first);
  }
  const Term unique = allOf(query.pool(), facts);
  if (!unique.isTrue()) used.insert(Assumption::UniqueTicket);
  return unique;
}

}  // namespace crl
