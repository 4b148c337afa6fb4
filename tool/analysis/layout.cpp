#include "analysis/layout.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "analysis/narrowing/narrowing.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

Terms variablesOf(Term term) {
  return collect(term, kVarying, [](Term t) { return t.isVariable(); });
}

bool mentionsAny(Term term, llvm::ArrayRef<Term> variables) {
  return llvm::any_of(variables, [&](Term variable) { return contains(term, variable); });
}

/// An argument whose meaning the user's code shows, so that another one is known to be another.
bool isPlainParameter(Term term) {
  return term.is(Role::Parameter) && !term->symbol->isDerived && !term.has(kApproximate);
}

bool isStride(const KernelModel& model, Term stride) {
  if (stride.has(kVarying | kWritten) || stride.is(Role::Shape) || stride.is(Op::Product))
    return false;
  if (stride.is(Op::Sum)) {
    return llvm::any_of(model.arguments, [&](const NamedTerm& argument) {
      return primitivePart(argument.term) == stride;
    });
  }
  // A pitch in bytes is often turned into one in elements first.
  const Term inner = stride.is(Op::Div) && stride[1].is(Op::Constant) ? stride[0] : stride;
  return isUniformInput(inner) || llvm::any_of(model.arguments, [&](const NamedTerm& argument) {
           return contains(argument.term, stride);
         });
}

}  // namespace

LayoutFit layoutFit(const KernelModel& model, const StrideSplit& split,
                    llvm::ArrayRef<Term> guards) {
  const Term stride = split.stride;
  if (!isStride(model, stride) || !split.above.has(kVarying)) return LayoutFit::Refused;
  const Terms inputs = collect(stride, 0, isUniformInput);
  const auto roundsStride = [&](Term t) {
    return (t.is(Op::Div) || t.is(Op::Mod)) && contains(t[0], stride) && t.has(kVarying);
  };
  if (!collect(split.below, kVarying, roundsStride).empty()) return LayoutFit::Refused;

  const Terms above = variablesOf(split.above);
  Terms below = variablesOf(split.below);
  bool isTied = mentionsAny(split.below, inputs);
  bool boundsItsOwnIndex = false;
  bool hasOtherExtent = false;
  for (const Term guard : guards) {
    const bool boundsBelow = mentionsAny(guard, below);
    const bool boundsAbove = mentionsAny(guard, above);
    if (mentionsAny(guard, inputs)) {
      isTied |= boundsBelow;
      boundsItsOwnIndex |= boundsAbove && !boundsBelow;
    } else if (boundsBelow && !boundsAbove) {
      hasOtherExtent |= llvm::any_of(Polynomial(guard).monomials(), [](const Monomial& m) {
        return m.coefficient < 0 && isPlainParameter(m.term);
      });
    }
    for (const Term dim : boundsBelow ? collect(guard, Role::Shape) : Terms()) {
      isTied |= llvm::any_of(model.facts, [&](Term fact) {
        return fact.is(Op::IsZero) && contains(fact, dim) && mentionsAny(fact, inputs);
      });
    }
  }
  if (isTied) return LayoutFit::IfRound;
  const bool isWrongExtent =
      (boundsItsOwnIndex || split.isNested) && hasOtherExtent && isPlainParameter(stride);
  return isWrongExtent ? LayoutFit::Refused : LayoutFit::Free;
}

Term inSmallestGrid(const ThreadPair& pair, const StrideSplit& split, llvm::ArrayRef<Term> guards) {
  Terms zero;
  for (int axis = 0; axis < 3; ++axis) {
    const Term id = pair.model.blockIdx[axis];
    const auto isLimit = [&](Term guard) {
      return contains(guard, id) && guard != id - pair.model.gridDim[axis] + 1;
    };
    if (!pair.model.gridDimSet[axis] && contains(split.below, id) &&
        llvm::none_of(guards, isLimit)) {
      zero.append({eq(id, 0), eq(pair.blockIdx[axis], 0)});
    }
  }
  return allOf(split.stride.pool(), zero);
}

Term isRound(const StrideSplit& split) {
  constexpr std::int64_t kLargestMultiple = std::int64_t{1} << 20;
  const Polynomial below(split.below);
  std::int64_t multiple = 1;
  for (const Monomial& monomial : below.monomials()) {
    const std::int64_t step = monomial.term.is(Op::Product) ? kLargestBlock : 1;
    if (std::abs(monomial.coefficient) > kLargestMultiple) continue;
    const std::int64_t next = std::lcm(multiple, std::abs(monomial.coefficient) * step);
    if (next <= kLargestMultiple) multiple = next;
  }
  const Term stride = split.stride;
  return eq(mod(stride, multiple), 0) && ge(stride, 2);
}

}  // namespace crl
