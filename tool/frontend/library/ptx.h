#pragma once

#include "frontend/machine/machine.h"

namespace crl {

/// Runs an `asm` statement. `operands` are its outputs, as places, and then its inputs.
void runPtx(Machine& machine, const clang::GCCAsmStmt& statement, llvm::ArrayRef<Operand> operands);

}  // namespace crl
