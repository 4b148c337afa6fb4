#pragma once

#include <optional>

#include "frontend/thread/symbolic_thread.h"

// What Clang has computed need not be run again.
namespace crl {

/// None if a part of it has no term, as a pointer to data has none.
std::optional<Value> constantValue(SymbolicThread& thread, const clang::APValue& constant,
                                   clang::QualType type);

/// The contents of a variable that never changes, if its initialiser is a constant.
std::optional<Value> constantValue(SymbolicThread& thread, const clang::VarDecl& variable);

/// What a variable of the device holds when the program starts, if its initialiser says so.
std::optional<Value> initialValue(SymbolicThread& thread, const clang::VarDecl& variable);

}  // namespace crl
