#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/narrowing/inputs.h"
#include "analysis/narrowing/narrowing.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// The argument that is the whole subscript of `store`, or null.
Term slotOf(const Access& store, const Object& object) {
  if (!store.writes || store.offset.has(kVarying | kData)) return {};
  const Polynomial parts(store.offset);
  if (parts.monomials().size() != 1) return {};
  const auto [slot, size] = parts.monomials()[0];
  const bool isWhole = isUniformInput(slot) && size == object.elementSize &&
                       parts.constant() >= 0 && parts.constant() < size;
  return isWhole ? slot : Term();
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

void Narrowing::assumeDistinctSlots() {
  constexpr std::size_t kMostSlots = 8;  // Each pair costs a query.
  llvm::MapVector<int, llvm::SmallSetVector<Term, 4>> slots;
  for (const Access& store : model_.accesses) {
    if (const Term slot = slotOf(store, model_.objects[store.object]); slot.exists())
      slots[store.object].insert(slot);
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
