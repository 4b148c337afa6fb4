#include "solver/lemmas.h"

#include <llvm/ADT/bit.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"
#include "solver/axioms.h"

namespace crl {
namespace {

/// Each lemma adds cases to the linear problem, and the next solution may break none of the rest.
constexpr std::size_t kMostLemmasPerRound = 24;
/// For one factor. They are compared in pairs.
constexpr std::size_t kMostCofactors = 24;

Term productLemma(Term factor, Term cofactor) {
  const Term product = factor * cofactor;
  return implies(ge(factor, 0), implies(ge(cofactor, 1), rawAtMost(factor, product)) &&
                                    implies(le(cofactor, -1), rawAtMost(product, -factor)) &&
                                    implies(eq(cofactor, 0) || eq(factor, 0), eq(product, 0)));
}

bool breaksProductLemma(std::int64_t factor, std::int64_t cofactor, std::int64_t product) {
  if (factor < 0) return false;
  if (cofactor == 0 || factor == 0) return product != 0;
  return cofactor > 0 ? product < factor : product > -factor;
}

}  // namespace

void Congruences::learnFrom(Term condition) {
  walk(condition, [&](Term part) {
    if (part.is(Op::Least) || !visited_.insert(part).second) return false;
    if (part.is(Op::Apply) && !part->operands.empty()) applications_[part->symbol].push_back(part);
    return true;
  });
}

Terms Congruences::brokenBy(Valuation& values) const {
  Terms lemmas;
  const auto same = [&](Term a, Term b) {
    return a == b || values.exactly(a) == values.exactly(b);
  };
  for (const auto& [symbol, applications] : applications_) {
    for (const auto [index, a] : llvm::enumerate(applications)) {
      for (const Term b : llvm::ArrayRef(applications).take_front(index)) {
        if (same(a, b) || !llvm::equal(a->operands, b->operands, same)) continue;
        lemmas.push_back(implies(allEqual(a->operands, b->operands), eq(a, b)));
        if (lemmas.size() == kMostLemmasPerRound) return lemmas;
      }
    }
  }
  return lemmas;
}

void ProductLemmas::learnFrom(Term condition) {
  walk(condition, [&](Term part) {
    if (part.is(Op::Least) || part.is(Op::Apply) || !visited_.insert(part).second) return false;
    if (part.is(Op::Product)) factors_.insert_range(part->operands);
    if ((part.is(Op::Div) || part.is(Op::Mod)) && !part[1].is(Op::Constant))
      factors_.insert(primitivePart(part[1]));
    if (part.is(Op::Sum) || part.is(Op::Product)) polynomials_.insert(part);
    return true;
  });
}

void ProductLemmas::addCofactors(Term polynomial, int depth) {
  if (polynomial.is(Op::Constant) || polynomial.pool().isExhausted() ||
      !split_.insert(polynomial).second)
    return;
  for (const Term factor : factors_) {
    const auto [quotient, remainder] = splitBy(polynomial, factor);
    if (quotient.equals(0)) continue;
    auto& known = cofactors_[factor];
    if (known.size() < kMostCofactors) known.insert(primitivePart(quotient));
    if (depth > 0) {
      addCofactors(quotient, depth - 1);
      addCofactors(remainder, depth - 1);
    }
  }
}

/// Equal operands give equal results, and `x ^ y` gives back `y` from `x`.
void ProductLemmas::addCongruences(Valuation& values, llvm::ArrayRef<Term> atoms, Terms& lemmas) {
  for (const auto [index, a] : llvm::enumerate(atoms)) {
    if (a.is(Op::Apply) || a.is(Op::Least)) continue;
    for (const Term b : atoms.take_front(index)) {
      if (a->op != b->op || a->operands.size() != b->operands.size()) continue;
      const auto same = [&](Term x, Term y) { return values.asGiven(x) == values.asGiven(y); };
      const auto consider = [&](llvm::ArrayRef<Term> left, llvm::ArrayRef<Term> right, Term x,
                                Term y) {
        if (same(x, y) || !llvm::equal(left, right, same)) return;
        lemmas.push_back(implies(allEqual(left, right), eq(x, y)));
      };
      consider(a->operands, b->operands, a, b);
      if (!a.is(Op::BitXor)) continue;
      for (const int i : {0, 1}) {
        for (const int j : {0, 1}) {
          consider({a[i], a}, {b[j], b}, a[1 - i], b[1 - j]);
          consider({a[i], a}, {b[j], b[1 - j]}, a[1 - i], b);
          consider({b[j], b}, {a[i], a[1 - i]}, b[1 - j], a);
        }
      }
    }
  }
}

Terms ProductLemmas::brokenBy(Valuation& values, llvm::ArrayRef<Term> atoms) {
  if (factors_.size() > limits::kAtomsPerQuery) return {};
  if (factorsSplitBy_ != factors_.size()) split_.clear();
  factorsSplitBy_ = factors_.size();
  constexpr int kNestedStrides = 2;  // With the outermost, an index of four dimensions.
  for (const Term polynomial : polynomials_) addCofactors(polynomial, kNestedStrides);
  Terms lemmas;
  const auto consider = [&](Term factor, Term cofactor) {
    if (cofactor.is(Op::Constant) || lemmas.size() >= kMostLemmasPerRound) return;
    cofactor = primitivePart(cofactor);
    const auto n = values.asGiven(factor);
    const auto q = values.asGiven(cofactor);
    const auto product = values.asGiven(factor * cofactor);
    if (n && q && product && breaksProductLemma(*n, *q, *product))
      lemmas.push_back(productLemma(factor, cofactor));
  };
  for (const auto& [factor, cofactors] : cofactors_) {
    for (const Term cofactor : cofactors) consider(factor, cofactor);
  }
  if (lemmas.empty()) {
    for (const auto& [factor, cofactors] : cofactors_) {
      for (const auto [index, a] : llvm::enumerate(cofactors)) {
        for (const Term b : cofactors.getArrayRef().take_front(index)) consider(factor, a - b);
      }
    }
  }
  addCongruences(values, atoms, lemmas);
  return lemmas;
}

}  // namespace crl
