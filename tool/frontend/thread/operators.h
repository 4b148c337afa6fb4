#pragma once

#include "frontend/thread/symbolic_thread.h"

// C++'s built-in operators and conversions on values that have been read.

namespace crl {

/// `type` is that of the result, and may be dependent.
Operand applyBinary(SymbolicThread& thread, clang::BinaryOperatorKind kind, const Operand& left,
                    const Operand& right, clang::QualType type, const clang::Expr* source);

Operand convertTo(SymbolicThread& thread, const Operand& value, clang::QualType type);

Term conditionOf(SymbolicThread& thread, const Operand& value);

}  // namespace crl
