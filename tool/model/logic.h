#pragma once

#include <llvm/ADT/SmallVector.h>

#include "model/term_pool.h"

// Conditions, folded and kept in negation normal form. The operators build terms, so both of their
// operands are always evaluated.

namespace crl {

using Terms = llvm::SmallVector<Term, 8>;

Term le(Term a, Term b);
Term lt(Term a, Term b);
Term eq(Term a, Term b);
Term ne(Term a, Term b);
inline Term le(Term a, std::int64_t b) { return le(a, a.pool().constant(b)); }
inline Term lt(Term a, std::int64_t b) { return lt(a, a.pool().constant(b)); }
inline Term ge(Term a, std::int64_t b) { return le(a.pool().constant(b), a); }
inline Term eq(Term a, std::int64_t b) { return eq(a, a.pool().constant(b)); }

/// Whether `a` is not zero.
Term truth(Term a);

Term operator!(Term a);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
inline Term implies(Term a, Term b) { return !a || b; }
Term allOf(TermPool& pool, llvm::ArrayRef<Term> conditions);
Term anyOf(TermPool& pool, llvm::ArrayRef<Term> conditions);

/// That the terms are equal, pair by pair. There must be some, and as many of both.
Term allEqual(llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b);
/// A new condition that can neither be relied on nor ruled out.
Term doubt(TermPool& pool, std::string reason);

/// Sorted; empty for `true`.
Terms conjunctsOf(Term condition);

/// `condition` without the conjuncts that `known` has too.
Term beyond(Term condition, Term known);

/// Whether `known` has every conjunct of `condition`.
bool follows(Term condition, Term known);

/// `value` is one of 1, 2, 4, ... up to `largest`.
Term isPowerOfTwo(Term value, std::int64_t largest);

}  // namespace crl
