#pragma once

#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>

#include "frontend/thread/symbolic_thread.h"

namespace crl {

/// Whether a call of `callee` never comes back.
bool endsRun(const clang::FunctionDecl& callee);

/// As `assert` expands.
bool isAssertion(const clang::AbstractConditionalOperator& choice);
/// As `CUDA_KERNEL_ASSERT` and its kin do. Its condition is that of failure.
bool isAssertion(const clang::IfStmt& statement);

/// Whether it makes the temporary behind a failed `CHECK(x) << "why"`, whose destructor aborts.
bool reportsFailure(const clang::Expr& expression);

/// What a check whose macro is missing, such as `CHECK_EQ(a, b)`, says of its `arguments`. Null for
/// any other code that does not compile. The first argument stands for the name.
Term checkedByMissingMacro(SymbolicThread& thread, const clang::RecoveryExpr& call,
                           llvm::ArrayRef<Operand> arguments);

/// Notes what an assertion of device code states of the launch, if anything. Returns `holds`, or
/// true if the launch is known to break it, so that the code behind it is still checked.
Term noteAssertion(SymbolicThread& thread, Term holds, const clang::Expr& condition);

}  // namespace crl
