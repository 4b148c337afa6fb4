#pragma once

#include "frontend/machine/machine.h"

// C++'s built-in operators and conversions on values that have been read.

namespace crl {

/// `type` is that of the result, and may be dependent.
Operand applyBinary(Machine& machine, clang::BinaryOperatorKind kind, const Operand& left,
                    const Operand& right, clang::QualType type, const clang::Expr* source);

Operand convertTo(Machine& machine, const Operand& value, clang::QualType type);

Term conditionOf(Machine& machine, const Operand& value);

}  // namespace crl
