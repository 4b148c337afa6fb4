#include "model/rewrite.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

Term rebuild(TermPool& pool, Term original, llvm::ArrayRef<Term> operands) {
  switch (original->op) {
    case Op::Constant:
      return pool.constant(original->value);
    case Op::Apply:
      return pool.apply(original->symbol, operands);
    case Op::Sum: {
      Polynomial sum(pool);
      sum.addConstant(original->value);
      for (const auto [term, scale] : llvm::zip(operands, original->coefficients))
        sum.add(term, scale);
      return sum.toTerm();
    }
    case Op::Product: {
      Term product = operands[0];
      for (const Term factor : operands.drop_front()) product = product * factor;
      return product;
    }
    case Op::Div:
      return div(operands[0], operands[1]);
    case Op::Mod:
      return mod(operands[0], operands[1]);
    case Op::BitAnd:
      return bitAnd(operands[0], operands[1]);
    case Op::BitXor:
      return bitXor(operands[0], operands[1]);
    case Op::Pow2:
      return pow2(operands[0]);
    case Op::Ite:
      return ite(operands[0], operands[1], operands[2]);
    case Op::Least:
      return least(operands[0], operands[1]);
    case Op::AtMostZero:
      return le(operands[0], 0);
    case Op::IsZero:
      return eq(operands[0], 0);
    case Op::NonZero:
      return !eq(operands[0], 0);
    case Op::And:
      return allOf(pool, operands);
    case Op::Or:
      return anyOf(pool, operands);
  }
  return original;
}

void Substitution::replace(Term from, Term to) {
  if (from.is(Op::Constant) || from == to) return;
  // The other traits can be lost on the way out of a term, so they cannot rule it out.
  const unsigned lasting = from->traits & (kVarying | kParameter | kData | kForwarded | kBound);
  anyTraits_ = lasting == 0 || (anyTraits_ == 0 && !results_.empty()) ? 0 : anyTraits_ | lasting;
  sharedTraits_ &= lasting;
  oldest_ = std::min(oldest_, from->age);
  results_[from] = to;
}

Term Substitution::operator()(Term term) {
  if (term->age < oldest_ || (term->traits & sharedTraits_) != sharedTraits_ ||
      (anyTraits_ != 0 && !term.has(anyTraits_))) {
    return term;
  }
  if (const Term known = results_.lookup(term); known.exists()) return known;
  // A `Least` binds its variable anew, also where it lies inside another with the same one.
  if (term.is(Op::Least) && (*this)(term[0]) != term[0]) return term;
  Terms operands;
  for (const Term operand : term->operands) operands.push_back((*this)(operand));
  const Term result = term->operands.equals(operands) ? term : rebuild(term.pool(), term, operands);
  results_[term] = result;
  return result;
}

void walk(Term term, llvm::function_ref<bool(Term)> visit) {
  if (term->operands.empty()) {
    visit(term);
    return;
  }
  TermPool::Marks seen(term);
  llvm::SmallVector<Term, 32> pending{term};
  while (!pending.empty()) {
    const Term next = pending.pop_back_val();
    if (!seen.insert(next) || !visit(next)) continue;
    for (const Term operand : llvm::reverse(next->operands)) pending.push_back(operand);
  }
}

Terms collect(Term term, unsigned traits, llvm::function_ref<bool(Term)> wanted) {
  Terms found;
  walk(term, [&](Term part) {
    if (traits != 0 && !part.has(traits)) return false;
    if (wanted(part)) found.push_back(part);
    return true;
  });
  return found;
}

bool hasPart(Term term, unsigned traits, llvm::function_ref<bool(Term)> wanted) {
  bool found = false;
  walk(term, [&](Term part) {
    if (found || (traits != 0 && !part.has(traits))) return false;
    found = wanted(part);
    return !found;
  });
  return found;
}

Terms collect(Term term, Role role) {
  unsigned traits = 0;
  if (role == Role::Memory) traits = kData;
  if (role == Role::AtomicResult) traits = kAtomicResult;
  if (role == Role::Placeholder) traits = kPlaceholder;
  if (role == Role::Counter) traits = kCounter;
  return collect(term, traits, [&](Term part) { return part.is(role); });
}

Terms symbolsOf(Term term) {
  return collect(term, 0, [](Term part) { return part.is(Op::Apply); });
}

Terms outerSymbolsOf(Term term) {
  Terms symbols;
  walk(term, [&](Term part) {
    if (part.is(Op::Apply)) symbols.push_back(part);
    return !part.is(Op::Apply);
  });
  return symbols;
}

bool contains(Term term, Term part) {
  bool found = false;
  walk(term, [&](Term next) {
    found |= next == part;
    return !found && part < next;  // A term is younger than its parts.
  });
  return found;
}

}  // namespace crl
