#include "analysis/assumptions/launch_assumptions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/assumptions/rewrite_model.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

/// The premises that share an input with `condition`, or with another of those.
Term LaunchAssumptions::premisesAround(Term condition) const {
  llvm::DenseSet<Term> inputs;
  inputs.insert_range(symbolsOf(condition));
  Terms around;
  Terms others = conjunctsOf(model_.premises());
  for (std::size_t before = 1; before != around.size();) {
    before = around.size();
    llvm::erase_if(others, [&](Term fact) {
      const Terms own = symbolsOf(fact);
      if (llvm::none_of(own, [&](Term input) { return inputs.contains(input); })) return false;
      inputs.insert_range(own);
      around.push_back(fact);
      return true;
    });
  }
  return allOf(pool_, around);
}

bool LaunchAssumptions::isConsistent(Term extra) {
  return solver_.mayHold(premisesAround(extra) && extra);
}

bool LaunchAssumptions::assume(Term condition, Assumption name) {
  if (condition.isTrue()) return true;
  if (!isConsistent(condition)) return false;
  model_.assumed.push_back({name, condition});
  return true;
}

Term LaunchAssumptions::standIn(Term value, Interval range) {
  const bool isDerived =
      llvm::any_of(symbolsOf(value), [](Term t) { return t->symbol->isDerived; });
  const bool isPlain = value.is(Role::Parameter) && !value->symbol->isIndirect;
  const Term standIn =
      pool_.variable({.role = Role::Parameter,
                      .name = toString(value),
                      .range = range,
                      .traits = static_cast<std::uint16_t>(value->traits & (kData | kApproximate)),
                      .isDerived = isDerived,
                      .isReason = value.isVariable() && value->symbol->isReason,
                      .isIndirect = !isDerived && !isPlain});
  attribution_.inherit(standIn, value);
  return standIn;
}

void LaunchAssumptions::propagateConstants() {
  for (bool found = true; found;) {
    found = false;
    Substitution known;
    for (const Term fact : conjunctsOf(model_.premises())) {
      if (!fact.is(Op::IsZero)) continue;
      const Polynomial parts(fact[0]);
      const Monomial only = parts.monomials()[0];
      if (parts.monomials().size() != 1 || only.coefficient != 1 || !only.term.is(Op::Apply))
        continue;
      known.replace(only.term, pool_.constant(-parts.constant()));
      found = true;
    }
    if (found) rewriteModel(model_, known);
  }
}

}  // namespace crl
