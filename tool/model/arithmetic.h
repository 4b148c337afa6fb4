#pragma once

#include "model/term_pool.h"

// Integer terms. Each function folds what it can, and returns a canonical polynomial over atoms.

namespace crl {

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator+(Term a, std::int64_t b);
Term operator*(Term a, std::int64_t b);
inline Term operator-(Term a, std::int64_t b) { return a + -b; }
inline Term operator-(Term a) { return a * -1; }

/// Rounds down. The divisor is taken to be positive.
Term div(Term a, Term b);
Term mod(Term a, Term b);
inline Term div(Term a, std::int64_t b) { return div(a, a.pool().constant(b)); }
inline Term mod(Term a, std::int64_t b) { return mod(a, a.pool().constant(b)); }

/// `a - b`, as a remainder where `b` is `a` rounded down to a multiple.
Term differenceOrRemainder(Term a, Term b);

// On two's complement numbers of unlimited width.
Term bitAnd(Term a, Term b);
Term bitOr(Term a, Term b);
Term bitXor(Term a, Term b);
/// The size `n`, if `bitAnd` takes `x & mask` as `x % n` or as `x` rounded down to a multiple of
/// `n`.
Term sizeBehindMask(Term x, Term mask);
Term pow2(Term exponent);

Term ite(Term condition, Term then, Term otherwise);
Term minimum(Term a, Term b);
Term maximum(Term a, Term b);
/// Whether `term` is the minimum of its two sides or, for a negative `sign`, their maximum.
bool isExtreme(Term term, std::int64_t sign);

/// The least natural number for which `condition` holds. `variable` must have the role `Bound`.
Term least(Term variable, Term condition);

}  // namespace crl
