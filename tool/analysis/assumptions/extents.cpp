#include <llvm/ADT/MapVector.h>

#include "analysis/assumptions/launch_assumptions.h"
#include "analysis/assumptions/rewrite_model.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

/// A divisor such as `(size - window) / step + 1` is multiplied out wherever it is a stride. Under
/// a name of its own it is one factor again.
void LaunchAssumptions::nameComputedExtents() {
  llvm::MapVector<Term, std::int64_t> shifts;
  llvm::DenseSet<Term> seen;
  const auto visit = [&](Term part) {
    if (!part.has(kVarying) || !seen.insert(part).second) return false;
    if (!part.is(Op::Div) && !part.is(Op::Mod)) return true;
    const Polynomial divisor(part[1]);
    if (divisor.monomials().size() != 1 || divisor.constant() <= 0) return true;
    const auto [atom, coefficient] = divisor.monomials()[0];
    const bool isComputed =
        atom.is(Op::Div) || atom.is(Op::Ite) ||
        (atom.is(Role::Parameter) && (atom->symbol->isDerived || atom->symbol->isIndirect));
    if (coefficient == 1 && isComputed && !atom.has(kVarying | kWritten | kBound | kUnknown))
      shifts.try_emplace(atom, divisor.constant());
    return true;
  };
  for (const Access& access : model_.accesses) walk(access.offset, visit);

  Substitution named;
  llvm::SmallVector<std::pair<Term, Term>, 4> formulas;
  for (const auto& [atom, shift] : shifts) {
    const Term formula = atom + shift;
    const Term extent = standIn(formula, formula->range);
    named.replace(atom, extent - shift);
    if (!atom.is(Role::Parameter)) formulas.emplace_back(extent - shift, atom);
  }
  if (shifts.empty()) return;
  rewriteModel(model_, named);
  for (const auto& [name, formula] : formulas) model_.facts.push_back(eq(name, formula));
}

}  // namespace crl
