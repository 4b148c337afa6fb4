#pragma once

#include "frontend/thread/symbolic_thread.h"

namespace crl {

/// Runs an `asm` statement. `operands` are its outputs, as places, and then its inputs.
void runPtx(SymbolicThread& thread, const clang::GCCAsmStmt& statement,
            llvm::ArrayRef<Operand> operands);

}  // namespace crl
