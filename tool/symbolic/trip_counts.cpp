#include "symbolic/trip_counts.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// 1 if `term` never falls as the counter grows, -1 if it never rises, else 0.
int directionOf(Term term, Term counter) {
  if (term == counter) return 1;
  if (term.is(Op::Pow2)) return directionOf(term[0], counter);
  if (term.is(Op::Div) && !contains(term[0], counter)) return -directionOf(term[1], counter);
  if (term.is(Op::Div) && !contains(term[1], counter)) return directionOf(term[0], counter);
  if (!term.is(Op::Sum) && !term.is(Op::Product)) return 0;
  int direction = 0;
  for (std::size_t i = 0; i < term->operands.size(); ++i) {
    if (!contains(term[i], counter)) continue;
    const int sign = term.is(Op::Sum) && term->coefficients[i] < 0 ? -1 : 1;
    const int part = sign * directionOf(term[i], counter);
    if (part == 0 || part == -direction) return 0;
    direction = part;
  }
  return direction;
}

}  // namespace

Term asBound(Term test, Term counter) {
  if (!test.is(Op::NonZero)) return test;
  const auto [step, rest] = splitBy(test[0], counter);
  if (contains(rest, counter) || (!step.equals(1) && !step.equals(-1))) return test;
  return lt(test[0] * step, 0);
}

bool isMonotone(Term test, Term counter) {
  if (!contains(test, counter)) return true;
  if (test.is(Op::NonZero)) return test[0].is(Op::Div) && directionOf(test[0], counter) < 0;
  if (test.is(Op::AtMostZero)) return directionOf(test[0], counter) > 0;
  return !test.is(Op::IsZero) &&
         llvm::all_of(test->operands, [&](Term t) { return isMonotone(t, counter); });
}

std::int64_t mostTrips(Term test, Term counter) {
  std::int64_t most = kUnbounded;
  for (const Term literal : conjunctsOf(test)) {
    if (!literal.is(Op::AtMostZero)) continue;
    const auto [step, rest] = splitBy(literal[0], counter);
    if (step->range.low > 0 && rest->range.boundedBelow()) {
      most = std::min(
          most, std::max<std::int64_t>(floorDivide(-rest->range.low, step->range.low) + 1, 0));
    }
  }
  return most;
}

}  // namespace crl
