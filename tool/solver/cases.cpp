#include "solver/cases.h"

#include <llvm/ADT/STLExtras.h>

#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

Terms casesOfExponent(Term equation) {
  // 2^10 is the largest block. One more case stands for all higher exponents.
  constexpr std::int64_t kLargestExponent = 10;
  for (const Term power : collect(equation, kCounter, [](Term t) { return t.is(Op::Pow2); })) {
    const Polynomial exponent(power[0]);
    const Term variable = exponent.monomials()[0].term;
    if (!variable.isVariable() || variable->range.low < 0) continue;
    Terms cases;
    for (std::int64_t value = 0; value <= kLargestExponent; ++value)
      cases.push_back(eq(variable, value));
    cases.push_back(ge(variable, kLargestExponent + 1));
    return cases;
  }
  return {};
}

/// `choice` is a condition such as `x == 1 || x == 2 || x == 4`.
Terms casesOfSize(Term choice, Term core) {
  // As many as there are powers of two up to the largest block.
  constexpr std::size_t kMostSizes = 11;
  if (!choice.is(Op::Or) || choice->operands.size() > kMostSizes || !choice[0].is(Op::IsZero))
    return {};
  const Polynomial first(choice[0][0]);
  const Term variable = first.monomials()[0].term;
  const auto fixesIt = [&](Term option) {
    return option.is(Op::IsZero) && option[0]->size <= 2 && contains(option, variable);
  };
  const auto isFactor = [&](Term t) {
    return (t.is(Op::Product) && llvm::is_contained(t->operands, variable)) ||
           ((t.is(Op::Div) || t.is(Op::Mod)) && contains(t[1], variable));
  };
  if (!variable.isVariable() || !llvm::all_of(choice->operands, fixesIt) ||
      !hasPart(core, kParameter, isFactor)) {
    return {};
  }
  return Terms(choice->operands);
}

/// An argument that is one of a few powers of two.
Terms casesOfPowerOfTwo(Term core) {
  // As many as there are up to the largest block.
  constexpr std::int64_t kMostPowers = 11;
  for (const Term power : collect(core, kParameter, [](Term t) { return t.is(Op::Pow2); })) {
    const Interval range = power[0]->range;
    if (!power[0].isVariable() || range.low < 0 || range.high - range.low >= kMostPowers) continue;
    Terms cases;
    for (std::int64_t value = range.low; value <= range.high; ++value)
      cases.push_back(eq(power[0], value));
    return cases;
  }
  return {};
}

}  // namespace

Terms casesOf(const Query& query) {
  Terms literals = conjunctsOf(query.core);
  // The equation of the two offsets is the longest, and matters most.
  llvm::stable_sort(literals, [](Term a, Term b) { return a->size > b->size; });
  for (const Term literal : literals) {
    Terms cases = literal.is(Op::IsZero) ? casesOfExponent(literal) : Terms();
    if (!cases.empty()) return cases;
  }
  for (const Term literal : conjunctsOf(query.core && query.rest)) {
    if (Terms cases = casesOfSize(literal, query.core); !cases.empty()) return cases;
  }
  return casesOfPowerOfTwo(query.core);
}

}  // namespace crl
