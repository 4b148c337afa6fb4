#include "analysis/assumptions/inputs.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// The limit of a `min` or a `max` is no value that its author chose to pass.
void addChoices(Term term, llvm::SmallVectorImpl<std::int64_t>& values) {
  if (term.is(Op::Constant)) values.push_back(term->value);
  if (term.isCondition()) values.append({0, 1});
  if (!term.is(Op::Ite) || isExtreme(term, 1) || isExtreme(term, -1)) return;
  addChoices(term[1], values);
  addChoices(term[2], values);
}

Term whereChosen(Term term) {
  if (!term.is(Op::Ite) || isExtreme(term, 1) || isExtreme(term, -1))
    return term.pool().boolean(term.is(Op::Constant) || term.isCondition());
  return (term[0] && whereChosen(term[1])) || (!term[0] && whereChosen(term[2]));
}

}  // namespace

bool isUniformInput(Term atom) {
  if (atom.has(kVarying | kWritten | kBound | kUnknown)) return false;
  return atom.is(Role::Parameter) || atom.is(Role::Memory) || isPart(atom);
}

Term definitionOf(const KernelModel& model, Term input) {
  for (const Term fact : model.facts) {
    if (!fact.is(Op::IsZero)) continue;
    const std::int64_t coefficient = Polynomial(fact[0]).coefficientOf(input);
    const bool definesDimension =
        !input.is(Role::Shape) &&
        llvm::any_of(fact[0]->operands, [](Term part) { return part.is(Role::Shape); });
    if (std::abs(coefficient) == 1 && !definesDimension) return input - fact[0] * coefficient;
  }
  return {};
}

llvm::SmallVector<std::int64_t, 2> valuesShownFor(const KernelModel& model, Term input) {
  llvm::SmallVector<std::int64_t, 2> values;
  const Term formula = input.is(Role::Parameter) ? definitionOf(model, input) : Term();
  addChoices(formula.exists() ? formula : input, values);
  if (values.empty() && input.is(Role::Parameter) && input->range.within({0, 1}))
    values.append({0, 1});
  return values;
}

Term hasShownValue(const KernelModel& model, Term input) {
  const Term formula = input.is(Role::Parameter) ? definitionOf(model, input) : Term();
  if (input.is(Role::Parameter) && input->range.within({0, 1})) return model.pool->boolean(true);
  return whereChosen(formula.exists() ? formula : input);
}

}  // namespace crl
