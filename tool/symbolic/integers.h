#pragma once

#include "model/logic.h"

// C++ integers as mathematical ones. Indices are taken not to overflow, so a term is wrapped only
// where the wrap is likely to be meant.

namespace crl {

struct IntegerType {
  unsigned bits = 32;
  bool isSigned = true;

  /// What a value of unknown origin may be. Wide types are left unbounded.
  Interval range() const;
};

/// The number that the bits of `value` stand for, as a comparison or a division sees it.
Term normalise(Term value, IntegerType type);
Term convert(Term value, IntegerType from, IntegerType to);
/// The result of an operation, wrapped if it is a constant or the launch makes it wrap.
Term resultOf(Term value, IntegerType type);
/// An operand of a sum. In an unsigned one, a huge constant is a small negative one.
Term summand(Term value, IntegerType type);

/// Whether a comparison of `a` and `b` may be there to see that loaded data has wrapped: the carry
/// of an unsigned sum, or the sign of an unsigned word. Ask only where it is constant without that.
bool mayTestWrap(Term a, Term b, IntegerType type);
/// `value` as the bits of its type hold it.
Term wrap(Term value, IntegerType type);

/// These round towards zero.
Term quotient(Term a, Term b, IntegerType type);
Term remainder(Term a, Term b, IntegerType type);

}  // namespace crl
