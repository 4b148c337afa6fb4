#pragma once

#include <clang/AST/Type.h>

#include "model/value.h"

namespace clang {
class Expr;
}

namespace crl {

/// The result of an expression: a value, or a place that has not been read yet. The AST of a
/// template that is not instantiated lacks the conversions between the two, so they are made on
/// use.
struct Operand {
  clang::QualType type;
  const clang::Expr* source = nullptr;
  Value value;

  Term address;     ///< Set for a place. For a bit-field, that of its unit.
  Interval bits;    ///< Bounded for a bit-field.
  Term inBounds;    ///< What its subscripts promise, if anything.
  Interval window;  ///< The bytes of the array that it was selected from.
  bool isPacked = false;
  bool isApproximate = false;  ///< Somewhere within the place at `address`.

  bool isPlace() const { return address.exists(); }
};

}  // namespace crl
