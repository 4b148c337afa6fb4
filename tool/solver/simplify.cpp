#include "solver/simplify.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {

Query propagateEqualities(Query query) {
  TermPool& pool = query.core.pool();
  Terms used;
  while (true) {
    Substitution known;
    Terms touched;
    for (const Term literal : conjunctsOf(query.core)) {
      if (!literal.is(Op::IsZero)) continue;
      const Polynomial parts(literal[0]);
      const auto isFree = [&](const Monomial& m) {
        return m.term.isVariable() && !llvm::is_contained(touched, m.term);
      };
      const Monomial last = parts.monomials().back();
      if (parts.monomials().size() > 2 || !llvm::all_of(parts.monomials(), isFree) ||
          std::abs(last.coefficient) != 1)
        continue;
      const Term value = last.term - literal[0] * last.coefficient;
      if (!value->range.within(last.term->range)) continue;  // Terms were folded with that range.
      known.replace(last.term, value);
      for (const Monomial& m : parts.monomials()) touched.push_back(m.term);
      used.push_back(literal);
    }
    if (touched.empty()) return {query.core, query.rest && allOf(pool, used)};
    query = {known(query.core), known(query.rest)};
  }
}

Term coarsened(Term condition) {
  // In terms. A larger part that all threads share is replaced by a variable.
  constexpr unsigned kLongestShared = 10;
  // In terms. A larger condition on data is dropped, which can only add solutions.
  constexpr unsigned kLongestKept = 120;
  Terms parts = conjunctsOf(condition);
  llvm::erase_if(parts,
                 [](Term part) { return !part.has(kThread) && part->size > kLongestShared; });
  Substitution named;
  walk(allOf(condition.pool(), parts), [&](Term part) {
    if (part->size <= kLongestShared || part.is(Op::Least)) return false;
    if (part.has(kThread) || part.isCondition() || part.is(Op::Sum) || part.is(Op::Product))
      return true;
    named.replace(part, part.pool().variable({Role::Parameter, "q", part->range}));
    return false;
  });
  for (Term& part : parts) part = named(part);
  llvm::erase_if(parts, [](Term part) { return part->size > kLongestKept && part.has(kData); });
  llvm::DenseSet<Term> used;
  for (const Term part : parts) {
    if (part.has(kThread)) used.insert_range(symbolsOf(part));
  }
  llvm::erase_if(parts, [&](Term part) {
    return !llvm::all_of(symbolsOf(part), [&](Term t) { return used.contains(t); });
  });
  return allOf(condition.pool(), parts);
}

}  // namespace crl
