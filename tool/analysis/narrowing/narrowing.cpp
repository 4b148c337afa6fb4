#include "analysis/narrowing/narrowing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/narrowing/rewrite_model.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "solver/sample.h"

namespace crl {

/// The facts that share an input with `condition`, or with another of those.
Term Narrowing::factsAround(Term condition) const {
  llvm::DenseSet<Term> inputs;
  inputs.insert_range(symbolsOf(condition));
  Terms around;
  Terms others = model_.facts;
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

bool Narrowing::isConsistent(Term extra) {
  constexpr std::int64_t kOrdinarySize = 64;
  const Term all = factsAround(extra) && extra;
  return sampleNear(all, kOrdinarySize, 24).has_value() || !solver_.refutesQuickly(all);
}

bool Narrowing::assume(Term condition, Assumption name) {
  if (condition.isTrue()) return true;
  if (!isConsistent(condition)) return false;
  model_.facts.push_back(condition);
  model_.assumptions.insert(name);
  return true;
}

Term Narrowing::standIn(Term value, Interval range, bool isDerived) {
  return pool_.variable(
      {.role = Role::Parameter,
       .name = toString(value),
       .range = range,
       .traits = static_cast<std::uint16_t>(value->traits & (kData | kApproximate)),
       .isDerived = isDerived,
       .isReason = value.isVariable() && value->symbol->isReason});
}

Term Narrowing::standIn(Term input, Interval range) {
  return standIn(input, range, input->symbol->isDerived || !input.is(Role::Parameter));
}

void Narrowing::propagateConstants() {
  for (bool found = true; found;) {
    found = false;
    Substitution known;
    for (const Term fact : conjunctsOf(allOf(pool_, model_.facts))) {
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

bool isUniformInput(Term atom) {
  if (atom.has(kVarying | kWritten | kBound | kUnknown)) return false;
  return atom.is(Role::Parameter) || atom.is(Role::Memory) || isPart(atom);
}

}  // namespace crl
