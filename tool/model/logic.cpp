#include "model/logic.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Moves a comparison into a choice among constants, so that flags become their conditions again.
Term distribute(Term term, Term (*compare)(Term)) {
  if (term.is(Op::Sum) && term->operands.size() != 1) return {};
  const Polynomial parts(term);
  const Monomial only = parts.monomials()[0];
  const Term atom = only.term;
  const auto with = [&](Term value) {
    return compare(value * only.coefficient + parts.constant());
  };
  TermPool& pool = term.pool();
  if (atom.isCondition()) return ite(atom, with(pool.constant(1)), with(pool.constant(0)));
  // Splitting builds the comparison twice, which is too costly for a large choice.
  constexpr unsigned kLargestChoice = 200;
  if (atom.is(Op::Ite) && atom->size < kLargestChoice &&
      (atom[1].is(Op::Constant) || atom[2].is(Op::Constant))) {
    return ite(atom[0], with(atom[1]), with(atom[2]));
  }
  return {};
}

Term atMostZero(Term term) {
  TermPool& pool = term.pool();
  if (term.is(Op::Constant)) return pool.boolean(term->value <= 0);
  if (term->range.high <= 0 || term->range.low > 0) return pool.boolean(term->range.high <= 0);
  if (const Term choice = distribute(term, atMostZero); choice.exists()) return choice;
  const Polynomial parts(term);
  if (const std::int64_t common = parts.content(); common > 1) {
    term = splitBy(term + (common - 1), pool.constant(common)).quotient;
  }
  return pool.intern(Op::AtMostZero, term);
}

Term isZero(Term term) {
  TermPool& pool = term.pool();
  if (term.is(Op::Constant)) return pool.boolean(term->value == 0);
  if (term->range.high < 0 || term->range.low > 0) return pool.boolean(false);
  if (const Term choice = distribute(term, isZero); choice.exists()) return choice;
  const Polynomial parts(term);
  if (parts.constant() % parts.content() != 0) return pool.boolean(false);
  term = primitivePart(term);
  if (term.is(Op::Sum) && term->operands.size() == 2 && term[0].is(Op::BitXor) &&
      term[1].is(Op::BitXor) && term == term[0] - term[1]) {
    for (const int i : {0, 1}) {
      for (const int j : {0, 1}) {
        if (term[0][i] == term[1][j]) return eq(term[0][1 - i], term[1][1 - j]);
      }
    }
  }
  return pool.intern(Op::IsZero, term);
}

/// Valid while `term` is.
llvm::ArrayRef<Term> partsOf(const Term& term, Op op) {
  if (term.is(op)) return term->operands;
  return term.equals(op == Op::And ? 1 : 0) ? llvm::ArrayRef<Term>() : llvm::ArrayRef(term);
}

Term junction(TermPool& pool, Op op, llvm::ArrayRef<Term> conditions) {
  const Term deciding = pool.boolean(op == Op::Or);
  const Op dual = op == Op::And ? Op::Or : Op::And;
  llvm::SmallVector<Term, 32> parts;
  llvm::SmallVector<Term, 32> merged;
  Term whole = !deciding;  // The condition with the most parts, which may have them all.
  for (const Term condition : conditions) {
    const Term part = truth(condition);
    if (part == deciding) return deciding;
    const llvm::ArrayRef<Term> more = partsOf(part, op);
    if (more.size() > partsOf(whole, op).size()) whole = part;
    const std::size_t known = parts.size();
    llvm::append_range(parts, more);
    // Two conditions are the common case, and their parts are sorted already.
    if (conditions.size() > 2 || known == 0) continue;
    std::merge(parts.begin(), parts.begin() + known, parts.begin() + known, parts.end(),
               std::back_inserter(merged));
    parts.swap(merged);
  }
  if (conditions.size() > 2) std::sort(parts.begin(), parts.end());
  parts.erase(llvm::unique(parts), parts.end());
  if (parts.size() == partsOf(whole, op).size()) return whole;
  const auto present = [&](Term t) { return llvm::binary_search(parts, t); };
  const auto refuted = [&](Term t) { return t->negation.exists() && present(t->negation); };
  llvm::SmallVector<Term, 32>& kept = merged;
  kept.clear();
  bool shortened = false;
  for (const Term part : parts) {
    if (refuted(part)) return deciding;
    if (part.is(dual) && llvm::any_of(part->operands, refuted)) {
      Terms rest(part->operands);
      llvm::erase_if(rest, refuted);
      kept.push_back(junction(pool, dual, rest));
      shortened = true;
    } else if (!part.is(dual) || llvm::none_of(part->operands, present)) {
      kept.push_back(part);
    }
  }
  if (shortened) return junction(pool, op, kept);
  if (kept.size() <= 1) return kept.empty() ? pool.boolean(op == Op::And) : kept[0];
  return pool.intern(op, kept);
}

Term negate(Term a) {
  TermPool& pool = a.pool();
  switch (a->op) {
    case Op::AtMostZero:
      return atMostZero(-a[0] + 1);
    case Op::IsZero:
      return pool.intern(Op::NonZero, a[0]);
    case Op::NonZero:
      return pool.intern(Op::IsZero, a[0]);
    default: {
      Terms parts;
      for (const Term part : a->operands) parts.push_back(!part);
      return junction(pool, a.is(Op::And) ? Op::Or : Op::And, parts);
    }
  }
}

}  // namespace

Term le(Term a, Term b) { return atMostZero(a - b); }
Term lt(Term a, Term b) {
  Polynomial gap(a);
  gap.add(b, -1);
  gap.addConstant(1);
  return atMostZero(gap.toTerm());
}
Term eq(Term a, Term b) { return isZero(a - b); }
Term ne(Term a, Term b) { return !eq(a, b); }

Term truth(Term a) { return a.isCondition() || a.isTrue() || a.isFalse() ? a : !isZero(a); }

Term operator!(Term a) {
  if (!a.isCondition()) return isZero(a);
  if (!a->negation.exists()) {
    const Term opposite = negate(a);
    a->negation = opposite;
    if (opposite.isCondition() && !opposite->negation.exists()) opposite->negation = a;
  }
  return a->negation;
}

Term operator&&(Term a, Term b) {
  if (a.isTrue() || b.isTrue()) return truth(a.isTrue() ? b : a);
  return junction(a.pool(), Op::And, {a, b});
}

Term operator||(Term a, Term b) {
  if (a.is(Op::And) || b.is(Op::And)) {
    const Term onlyA = beyond(a, b);
    if (onlyA != a) return beyond(a, onlyA) && (onlyA || beyond(b, a));
  }
  return junction(a.pool(), Op::Or, {a, b});
}

Term allOf(TermPool& pool, llvm::ArrayRef<Term> conditions) {
  return junction(pool, Op::And, conditions);
}

Term anyOf(TermPool& pool, llvm::ArrayRef<Term> conditions) {
  return junction(pool, Op::Or, conditions);
}

Term allEqual(llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b) {
  Terms equal;
  for (const auto [x, y] : llvm::zip(a, b)) equal.push_back(eq(x, y));
  return allOf(a.front().pool(), equal);
}

Term doubt(TermPool& pool, std::string reason) {
  return truth(pool.variable({Role::Unknown, std::move(reason), {0, 1}}));
}

Terms conjunctsOf(Term condition) { return Terms(partsOf(condition, Op::And)); }

Term beyond(Term condition, Term known) {
  const llvm::ArrayRef<Term> all = partsOf(condition, Op::And);
  const llvm::ArrayRef<Term> given = partsOf(known, Op::And);
  Terms rest;
  std::set_difference(all.begin(), all.end(), given.begin(), given.end(), std::back_inserter(rest));
  if (rest.size() == all.size()) return condition;
  if (rest.size() <= 1) return rest.empty() ? condition.pool().boolean(true) : rest[0];
  return condition.pool().intern(Op::And, rest);
}

bool follows(Term condition, Term known) {
  const llvm::ArrayRef<Term> all = partsOf(condition, Op::And);
  const llvm::ArrayRef<Term> given = partsOf(known, Op::And);
  if (all.size() == 1) return llvm::is_contained(given, all[0]);
  return std::includes(given.begin(), given.end(), all.begin(), all.end());
}

Term isPowerOfTwo(Term value, std::int64_t largest) {
  Terms choices;
  for (std::int64_t power = 1; power <= largest; power *= 2) choices.push_back(eq(value, power));
  return anyOf(value.pool(), choices);
}

}  // namespace crl
