#include "analysis/races/data_assumptions.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
Term consecutiveRanks(Term query) {
  enum Argument : std::uint8_t { kAmount, kMember, kTotal };
  Terms facts;
  const Terms ranks = collect(query, kUnknown, [](Term t) { return t.is(Role::Rank); });
  for (const Term a : ranks) {
    facts.push_back(le(a + a[kAmount], a[kTotal]));
    for (const Term b : ranks) {
      if (a == b || a->symbol != b->symbol || a[kTotal]->symbol != b[kTotal]->symbol) continue;
      const Term inOneGroup = allEqual(a[kTotal]->operands, b[kTotal]->operands);
      facts.push_back(implies(inOneGroup && lt(a[kMember], b[kMember]), le(a + a[kAmount], b)));
    }
  }
  return allOf(query.pool(), facts);
}

Term distinctEntries(Term query, const KernelModel& model) {
  if (llvm::none_of(model.objects, std::mem_fn(&Object::hasNoDuplicates)))
    return model.pool->boolean(true);
  const Terms entries = collect(query, kData, [&](Term t) {
    return t.is(Role::Memory) && (t->symbol->traits & kWritten) == 0 &&
           model.objects[t->symbol->index].hasNoDuplicates;
  });
  Terms facts;
  for (const auto [index, a] : llvm::enumerate(entries)) {
    for (const Term b : llvm::ArrayRef(entries).take_front(index)) {
      if (a->symbol == b->symbol) facts.push_back(eq(a[0], b[0]) || ne(a, b));
    }
  }
  return allOf(*model.pool, facts);
}

Term sortedOffsets(Term query) {
  llvm::SmallVector<const Symbol*, 2> sorted;
  const auto isFixed = [](Term t) {
    return t.is(Role::Memory) && !t.has(kWritten) && t->operands.size() == 1;
  };
  walk(query, [&](Term part) {
    if (!part.is(Op::AtMostZero)) return part.isCondition() && part.has(kData);
    const Polynomial parts(part[0]);
    // Two neighbours that are only compared with each other bound no index.
    const auto isIndex = [&](const Monomial& m) {
      return m.term.has(kVarying) && !isFixed(m.term);
    };
    if (llvm::none_of(parts.monomials(), isIndex)) return false;
    for (const Monomial& low : parts.monomials()) {
      for (const Monomial& high : parts.monomials()) {
        if (isFixed(low.term) && low.term->symbol == high.term->symbol && low.coefficient > 0 &&
            high.coefficient == -low.coefficient &&
            (high.term[0] - low.term[0]).equals(low.term->symbol->width) &&
            Polynomial(low.term[0]).content() <= low.term->symbol->width) {
          sorted.push_back(low.term->symbol);
        }
      }
    }
    return false;
  });
  Terms facts;
  const Terms loads = sorted.empty() ? Terms() : collect(query, kData, [&](Term t) {
    return isFixed(t) && llvm::is_contained(sorted, t->symbol);
  });
  for (const Term a : loads) {
    for (const Term b : loads) {
      if (a != b && a->symbol == b->symbol) facts.push_back(implies(le(a[0], b[0]), le(a, b)));
    }
  }
  return allOf(query.pool(), facts);
}

}  // namespace crl
