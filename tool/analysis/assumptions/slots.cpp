#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/assumptions/inputs.h"
#include "analysis/assumptions/launch_assumptions.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

using Slots = llvm::SmallSetVector<Term, 4>;

/// Adds the arguments that are the whole subscript behind `offset`, on any side of its choices.
void addSlots(Term offset, std::int64_t elementSize, Slots& slots) {
  if (!offset.has(kParameter) || offset.has(kData)) return;
  const Polynomial parts(offset);
  if (parts.monomials().size() != 1 || parts.constant() < 0 || parts.constant() >= elementSize)
    return;
  const auto [slot, size] = parts.monomials()[0];
  if (size == elementSize && isUniformInput(slot)) slots.insert(slot);
  if (!slot.is(Op::Ite) || !slot[0].has(kVarying)) return;
  for (const Term side : {slot[1], slot[2]}) addSlots(side * size, elementSize, slots);
}

/// Whether the host may give both one value, or the kernel provides for that.
bool mayCoincide(const KernelModel& model, Term a, Term b) {
  const auto namesBoth = [&](Term condition) {
    return llvm::any_of(conjunctsOf(condition), [&](Term test) {
      return (test.is(Op::IsZero) || test.is(Op::NonZero)) && contains(test, a) &&
             contains(test, b);
    });
  };
  const auto shown = valuesShownFor(model, a);
  const auto formulaOf = [&](Term slot) {
    const Term formula = definitionOf(model, slot);
    return formula.exists() ? formula : slot;
  };
  const Term first = formulaOf(a);
  const Term second = formulaOf(b);
  const auto isInSecond = [&](Term input) { return contains(second, input); };
  return llvm::any_of(model.facts, namesBoth) ||
         llvm::any_of(model.accesses, [&](const Access& made) { return namesBoth(made.guard); }) ||
         llvm::any_of(symbolsOf(first), isInSecond) ||
         llvm::any_of(valuesShownFor(model, b),
                      [&](std::int64_t value) { return llvm::is_contained(shown, value); });
}

}  // namespace

void LaunchAssumptions::assumeDistinctSlots() {
  constexpr std::size_t kMostSlots = 8;  // Each pair costs a query.
  llvm::MapVector<int, Slots> slots;
  for (const Access& store : model_.accesses) {
    if (store.writes)
      addSlots(store.offset, model_.objects[store.object].elementSize, slots[store.object]);
  }
  for (const auto& [object, ofObject] : slots) {
    const llvm::ArrayRef<Term> all = ofObject.getArrayRef().take_front(kMostSlots);
    for (const auto [index, a] : llvm::enumerate(all)) {
      for (const Term b : all.take_front(index)) {
        if (!mayCoincide(model_, a, b) && assume(ne(a, b), Assumption::DistinctSlots))
          attribution_.note(Assumption::DistinctSlots, a - b);
      }
    }
  }
}

}  // namespace crl
