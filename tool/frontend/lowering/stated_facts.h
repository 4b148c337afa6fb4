#pragma once

#include <vector>

#include "frontend/thread/symbolic_thread.h"
#include "model/finding.h"
#include "model/stated_facts.h"

namespace crl {

/// Adds what the project file states of `kernel` to the model, and makes the pointers among
/// `arguments` that may alias equal. Returns the statements that do not fit the kernel.
std::vector<Note> applyStatedFacts(SymbolicThread& thread, const clang::FunctionDecl& kernel,
                                   std::vector<Value>& arguments, const StatedKernel& stated);

}  // namespace crl
