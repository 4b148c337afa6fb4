#pragma once

#include "frontend/thread/symbolic_thread.h"

// Accesses to runs of bytes, whatever their type.

namespace crl {

/// What ends the accesses of a copy.
struct Ending {
  Completion completion = Completion::Immediate;
  BarrierId barrier;
};

AccessRequest bytesAt(SymbolicThread& thread, const clang::Stmt* statement, Term address,
                      std::int64_t size, const clang::Expr* source);

/// Runs `body` on the offset and size of each piece of `bytes` bytes: on one piece, if their number
/// is small and constant.
void forEachPiece(SymbolicThread& thread, const clang::Stmt* statement, Term bytes,
                  llvm::function_ref<void(Term, std::int64_t)> body);

/// Copies `bytes` from the start of one place to that of another.
void copyBytes(SymbolicThread& thread, const clang::Stmt* statement, const Operand& to,
               const Operand& from, Term bytes, Ending ending = {});

}  // namespace crl
