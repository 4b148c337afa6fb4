#include "solver/enumeration.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>

#include <unordered_map>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"
#include "solver/valuation.h"

namespace crl {
namespace {

/// Of the variables on one side of an equation: a thread's id, and three bits more.
constexpr std::int64_t kMostValues = 1 << 13;
/// With more, the equation is too loose for its solutions to be worth listing.
constexpr std::int64_t kMostMatches = 4 * kMostValues;
/// Each solution that is listed costs a query.
constexpr std::size_t kMostCases = 8;

Terms variablesOf(Term term) {
  return collect(term, 0, [](Term t) { return t.is(Op::Apply) || t.is(Op::Least); });
}

/// A part of a sum with variables of its own, whose values are numbered.
struct Side {
  Term sum;
  llvm::SmallSetVector<Term, 4> variables;

  /// More than `kMostValues` if they are too many.
  std::int64_t size() const {
    std::int64_t count = 1;
    for (const Term variable : variables) {
      const Interval range = variable->range;
      if (!variable->operands.empty() || !range.within({-kMostValues, kMostValues}))
        return kUnbounded;
      count = std::min(count * (range.high - range.low + 1), kMostValues + 1);
    }
    return count;
  }

  void assign(std::int64_t number, Valuation& values) const {
    for (const Term variable : variables) {
      const auto [low, high] = variable->range;
      values.set(variable, low + number % (high - low + 1));
      number /= high - low + 1;
    }
  }

  Valuation::Number valueAt(std::int64_t number) const {
    Valuation values;
    assign(number, values);
    return values.exactly(sum);
  }

  void absorb(const Side& other) {
    sum = sum + other.sum;
    variables.insert_range(other.variables);
  }
};

/// Two parts of about equal size that share no variable, so that each is run through only once.
std::array<Side, 2> halve(Term sum) {
  const Polynomial parts(sum);
  std::vector<Side> pieces;
  for (const Monomial& monomial : parts.monomials()) {
    Side piece{monomial.term * monomial.coefficient};
    piece.variables.insert_range(variablesOf(monomial.term));
    std::erase_if(pieces, [&](const Side& other) {
      const auto isShared = [&](Term variable) { return piece.variables.contains(variable); };
      if (llvm::none_of(other.variables, isShared)) return false;
      piece.absorb(other);
      return true;
    });
    pieces.push_back(std::move(piece));
  }
  llvm::stable_sort(pieces, [](const Side& a, const Side& b) { return a.size() > b.size(); });
  TermPool& pool = sum.pool();
  std::array sides{Side{pool.constant(parts.constant())}, Side{pool.constant(0)}};
  for (const Side& piece : pieces) sides[sides[1].size() < sides[0].size() ? 1 : 0].absorb(piece);
  return sides;
}

std::optional<Terms> solveEquation(Term equation, Term condition) {
  const auto [left, right] = halve(equation[0]);
  if (std::max(left.size(), right.size()) > kMostValues) return std::nullopt;
  Terms variables(left.variables.getArrayRef());
  llvm::append_range(variables, right.variables);
  Terms tests = conjunctsOf(condition);
  llvm::erase_if(tests, [&](Term literal) {
    return literal == equation || llvm::any_of(variablesOf(literal), [&](Term t) {
             return !llvm::is_contained(variables, t);
           });
  });

  std::unordered_map<std::int64_t, llvm::SmallVector<std::int64_t, 1>> numbersOf;
  for (const std::int64_t number : llvm::seq(left.size())) {
    const Valuation::Number value = left.valueAt(number);
    if (!value) return std::nullopt;
    numbersOf[*value].push_back(number);
  }
  Terms cases;
  std::int64_t matches = 0;
  for (const std::int64_t number : llvm::seq(right.size())) {
    const Valuation::Number value = right.valueAt(number);
    if (!value) return std::nullopt;
    for (const std::int64_t match : numbersOf[-*value]) {
      if (++matches > kMostMatches) return std::nullopt;
      Valuation values;
      left.assign(match, values);
      right.assign(number, values);
      if (llvm::any_of(tests, [&](Term test) { return values.exactly(test) == 0; })) continue;
      // A few solutions tend to show a witness, and the last case stands for all the others.
      if (cases.size() == kMostCases) {
        cases.push_back(equation);
        return cases;
      }
      Terms fixed;
      for (const Term variable : variables)
        fixed.push_back(eq(variable, values.exactly(variable).value_or(0)));
      cases.push_back(allOf(equation.pool(), fixed));
    }
  }
  return cases;
}

}  // namespace

std::optional<Terms> enumerateSolutions(Term condition) {
  const auto twiddles = [](Term t) {
    return t.is(Op::BitAnd) || t.is(Op::BitXor) || t.is(Op::Mod) || t.is(Op::Product);
  };
  for (const Term literal : conjunctsOf(condition)) {
    if (!literal.is(Op::IsZero) || !hasPart(literal, kThread, twiddles)) continue;
    if (std::optional<Terms> cases = solveEquation(literal, condition)) return cases;
  }
  return std::nullopt;
}

}  // namespace crl
