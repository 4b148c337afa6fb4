#include "analysis/races/member_lists.h"

#include <llvm/ADT/STLExtras.h>

#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Whether `value` is a load with a constant other than zero added or taken away, in any type.
bool addsConstant(Term value) {
  const auto isConstant = [](Term part) { return !part.has(kData); };
  if (value.is(Op::Mod) || (value.is(Role::Operation) && value->symbol->name == "convert"))
    return addsConstant(value[0]);
  if (value.is(Op::Sum)) return value->operands.size() == 1 && value->coefficients[0] == 1;
  if (!value.is(Role::Operation) || value->operands.size() < 2 || value[1].equals(0)) return false;
  const llvm::StringRef name = value->symbol->name;
  return (name.ends_with("+") || name.ends_with("-") || name.ends_with("+=") ||
          name.ends_with("-=") || name.contains("add")) &&
         llvm::count_if(value->operands, std::not_fn(isConstant)) == 1;
}

}  // namespace

Terms loadedIndicesOf(const Access& access) {
  Terms indices;
  const Polynomial parts(access.offset);
  for (const Monomial& part : parts.monomials()) {
    for (const Term factor : part.factors()) {
      const Term load = isPart(factor) ? factor[0] : factor;
      if (load.is(Role::Memory) && load.has(kVarying)) indices.push_back(load);
    }
  }
  return indices;
}

bool updatesMember(const Access& update) {
  const Terms indices = loadedIndicesOf(update);
  if (indices.size() != 1 || update.isAtomic()) return false;
  // Ids that select a component of the member belong to the place, and not to the entry.
  Terms components = outerSymbolsOf(update.offset);
  llvm::erase_if(components, [&](Term id) { return id.has(kVarying) && contains(indices[0], id); });
  bool hasAmount = update.namesArgument;
  bool hasOwnContribution = false;
  bool isRandom = false;
  const auto visit = [&](Term part) {
    if (!part.is(Op::Apply)) return true;
    if (part == indices[0] || llvm::is_contained(components, part)) return false;
    if (part.is(Role::Memory) && part->symbol->index == update.object && part[0] == update.offset)
      return false;
    if (part->symbol->name == kRandomNumber) {
      isRandom = true;
      return false;
    }
    hasAmount |= part.is(Role::Memory) || part.is(Role::Parameter);
    hasOwnContribution |= part.is(Role::AtomicResult) || part.is(Role::Unknown) ||
                          (part.isVariable() && part.has(kVarying));
    return true;
  };
  for (const Cell& cell : update.value) walk(cell.term, visit);
  const auto counts = [](const Cell& cell) { return addsConstant(cell.term); };
  return !hasOwnContribution && (hasAmount || (!isRandom && llvm::none_of(update.value, counts)));
}

}  // namespace crl
