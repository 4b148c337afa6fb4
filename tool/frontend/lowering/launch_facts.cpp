#include "frontend/lowering/launch_facts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// In terms. The facts about a larger stored value are not worth keeping.
constexpr unsigned kLargestValue = 200;

/// Whether `formula` can take about any value through inputs that nothing else depends on.
bool isFree(Term formula, llvm::function_ref<bool(Term)> isPrivate) {
  switch (formula->op) {
    case Op::Apply:
      return isPrivate(formula);
    case Op::Div:
      return isFree(formula[0], isPrivate);
    case Op::Ite: {
      // The limit of a `max` adds nothing to a free side. Any other constant shows a value.
      const auto isFreeOrLimit = [&](Term side) {
        return side.is(Op::Constant) ? isExtreme(formula, -1) : isFree(side, isPrivate);
      };
      return !formula->range.boundedAbove() && isFreeOrLimit(formula[1]) &&
             isFreeOrLimit(formula[2]);
    }
    case Op::Sum: {
      const Polynomial parts(formula);
      const auto isFreePart = [&](const Monomial& m) {
        return m.coefficient == 1 && isFree(m.term, isPrivate);
      };
      return parts.monomials().size() == 1 && isFreePart(parts.monomials()[0]);
    }
    default:
      return false;
  }
}

bool fitsItsType(Term fact) {
  // A bound beyond this only says that a number fits in an `int`.
  constexpr std::int64_t kHuge = std::int64_t{1} << 30;
  return fact.is(Op::AtMostZero) && Polynomial(fact[0]).constant() < -kHuge;
}

/// A fact that every ordinary size meets.
bool isSanityCheck(Term fact) {
  if (!fact.is(Op::AtMostZero)) return fact.is(Op::NonZero) && fact[0].is(Op::Apply);
  const Polynomial parts(fact[0]);
  return fitsItsType(fact) || (parts.monomials().size() == 1 &&
                               parts.monomials()[0].coefficient < 0 && parts.constant() <= 1);
}

}  // namespace

Terms inputsOf(Term term) {
  return collect(term, kParameter,
                 [](Term t) { return t.is(Role::Parameter) || t.is(Role::Shape); });
}

void keepRelevantFacts(KernelModel& model, llvm::ArrayRef<Definition> all) {
  // A run can count a loop's trips, but the solver would gain little from them.
  const auto definitions = llvm::filter_to_vector(
      all, [](const Definition& definition) { return !definition.formula.is(Op::Least); });
  llvm::DenseSet<Term> needed;
  const auto need = [&](Term term) {
    walk(term, [&](Term part) { return part.has(kParameter) && needed.insert(part).second; });
  };
  for (const Access& access : model.accesses) {
    for (const Term term : {access.offset, access.guard, access.inBounds}) need(term);
    llvm::for_each(access.selectors, need);
    if (access.isAtomic() && access.result.exists()) need(access.result);
    // What is stored can make a race harmless, though hardly ever when it is a long computation.
    for (const Cell& cell : access.value) {
      if (cell.term->size <= kLargestValue) need(cell.term);
    }
  }
  for (const Sync& sync : model.syncs) {
    for (const Term term : {sync.guard, sync.condition, sync.expected}) {
      if (term.exists()) need(term);
    }
  }
  llvm::erase_if(model.maskedSizes, [&](Term size) { return !needed.contains(size); });
  for (const Term dim : llvm::concat<Term>(model.blockDim, model.gridDim)) need(dim);

  llvm::DenseMap<Term, Term> formulas;
  for (const auto& [name, formula] : definitions) formulas[name] = formula;
  const auto isTiedToNeeded = [&](Term input, const auto& self) -> bool {
    const Term formula = formulas.lookup(input);
    return needed.contains(input) ||
           (formula.exists() &&
            llvm::all_of(inputsOf(formula), [&](Term t) { return self(t, self); }));
  };
  const auto isTied = [&](Term input) { return isTiedToNeeded(input, isTiedToNeeded); };

  // An input is private if no other definition that matters uses it.
  llvm::DenseMap<Term, int> uses;
  for (const auto& [name, formula] : llvm::reverse(definitions)) {
    if (!needed.contains(name) && !uses.contains(name)) continue;
    for (const Term input : inputsOf(formula)) ++uses[input];
  }
  const Terms facts = conjunctsOf(allOf(*model.pool, model.facts));
  for (const Term fact : facts) {
    for (const Term input : isSanityCheck(fact) ? Terms() : inputsOf(fact)) ++uses[input];
  }
  const llvm::DenseSet<Term> used = needed;
  const auto isPrivateInput = [&](Term input, const auto& self) -> bool {
    const Term formula = formulas.lookup(input);
    return !used.contains(input) && uses.lookup(input) == 1 &&
           (!formula.exists() || isFree(formula, [&](Term t) { return self(t, self); }));
  };
  const auto isPrivate = [&](Term input) { return isPrivateInput(input, isPrivateInput); };

  Terms kept;
  llvm::DenseSet<Term> defined;
  const auto define = [&] {
    // Longer chains are mostly the host's tuning, and cost more than they tell.
    constexpr int kLongestChain = 3;
    for (int link = 0; link < kLongestChain; ++link) {
      Terms formulasKept;
      for (const auto& [name, formula] : definitions) {
        if (!needed.contains(name) || !defined.insert(name).second || isFree(formula, isPrivate))
          continue;
        kept.push_back(model.pool->intern(Op::IsZero, name - formula));
        formulasKept.push_back(formula);
      }
      llvm::for_each(formulasKept, need);
    }
  };
  for (const Term fact : facts) {
    if (!isSanityCheck(fact) && llvm::all_of(inputsOf(fact), isTied)) need(fact);
  }
  define();
  llvm::copy_if(facts, std::back_inserter(kept), [&](Term fact) {
    return !fitsItsType(fact) &&
           llvm::all_of(inputsOf(fact), [&](Term input) { return needed.contains(input); });
  });
  model.facts = std::move(kept);
}

}  // namespace crl
