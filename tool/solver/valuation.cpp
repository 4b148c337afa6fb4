#include "solver/valuation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "model/rewrite.h"

namespace crl {

Valuation::Number Valuation::evaluate(Term term, bool exact) {
  if (term.is(Op::Constant)) return term->value;
  // These cost less to compute than to remember.
  if (term.is(Op::AtMostZero) || term.is(Op::IsZero) || term.is(Op::NonZero)) {
    const Number value = evaluate(term[0], exact);
    if (!value) return std::nullopt;
    return term.is(Op::AtMostZero) ? *value <= 0 : (*value == 0) == term.is(Op::IsZero);
  }
  auto& known = known_[exact ? 1 : 0];
  if (const auto found = known.find(term); found != known.end()) return found->second;
  const auto given = !exact || term.is(Op::Apply) ? given_.find(term) : given_.end();
  if (given != given_.end()) return given->second;
  const Number value = compute(term, exact);
  known[term] = value;
  return value;
}

/// The solver's value meets the condition, and its predecessor does not. That makes it the least
/// where the condition is a bound, or where there is no other candidate. With no such value, the
/// first few are tried.
Valuation::Number Valuation::computeLeast(Term term) {
  const auto holdsAt = [&](std::int64_t n) {
    return exactly(Substitution(term[0], term.pool().constant(n))(term[1]));
  };
  const auto given = given_.find(term);
  std::int64_t candidate = given != given_.end() ? given->second : 0;
  if (term[1].has(kData)) return candidate;
  // Each candidate costs an evaluation, so only the nearest are checked.
  constexpr std::int64_t kMostChecked = 64;
  if (given == given_.end()) {
    while (candidate < kMostChecked && holdsAt(candidate) == 0) ++candidate;
    return holdsAt(candidate) == 1 ? Number(candidate) : std::nullopt;
  }
  if (holdsAt(candidate) != 1) return std::nullopt;
  for (std::int64_t n = candidate - 1; n >= std::max<std::int64_t>(candidate - kMostChecked, 0);
       --n) {
    if (holdsAt(n) != 0) return std::nullopt;
  }
  return candidate;
}

Valuation::Number Valuation::compute(Term term, bool exact) {
  if (term.is(Op::Apply)) return std::clamp<std::int64_t>(0, term->range.low, term->range.high);
  if (term.is(Op::Least)) return computeLeast(term);
  if (term.is(Op::Ite)) {
    const Number test = evaluate(term[0], exact);
    return test ? evaluate(term[*test != 0 ? 1 : 2], exact) : std::nullopt;
  }
  if (term.is(Op::And) || term.is(Op::Or)) {
    const std::int64_t deciding = term.is(Op::Or) ? 1 : 0;
    Number result = 1 - deciding;
    for (const Term part : term->operands) {
      const Number value = evaluate(part, exact);
      if (value == deciding) return value;
      if (!value) result = std::nullopt;
    }
    return result;
  }
  llvm::SmallVector<std::int64_t, 8> values;
  for (const Term operand : term->operands) {
    const Number value = evaluate(operand, exact);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  std::int64_t result = term.is(Op::Sum) ? term->value : 1;
  switch (term->op) {
    case Op::Sum:
      for (auto [value, scale] : llvm::zip(values, term->coefficients)) {
        if (llvm::MulOverflow(value, scale, value) || llvm::AddOverflow(result, value, result))
          return std::nullopt;
      }
      return result;
    case Op::Product:
      for (const std::int64_t value : values) {
        if (llvm::MulOverflow(result, value, result)) return std::nullopt;
      }
      return result;
    case Op::Div:
      return values[1] > 0 ? Number(floorDivide(values[0], values[1])) : std::nullopt;
    case Op::Mod:
      return values[1] > 0 ? Number(floorModulo(values[0], values[1])) : std::nullopt;
    case Op::BitAnd:
      return values[0] & values[1];
    case Op::BitXor:
      return values[0] ^ values[1];
    default:
      assert(term.is(Op::Pow2));
      return values[0] >= 0 && values[0] < 62 ? Number(std::int64_t{1} << values[0]) : std::nullopt;
  }
}

}  // namespace crl
