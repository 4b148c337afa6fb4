#include "frontend/lowering/assertions.h"

#include <clang/AST/ASTContext.h>

#include "frontend/source/source_location.h"

namespace crl {
namespace {

/// Whether `statement` ends with a call that stops the kernel.
bool fails(const clang::Stmt* statement) {
  if (const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(statement))
    return fails(block->body_back());
  const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(statement);
  const auto* call = expression != nullptr
                         ? llvm::dyn_cast<clang::CallExpr>(expression->IgnoreImplicit())
                         : nullptr;
  return call != nullptr && call->getDirectCallee() != nullptr && endsRun(*call->getDirectCallee());
}

}  // namespace

bool endsRun(const clang::FunctionDecl& callee) {
  return callee.isNoReturn() ||
         (callee.getIdentifier() != nullptr &&
          llvm::is_contained({"__trap", "__assert_fail", "__assertfail"}, callee.getName()));
}

bool isAssertion(const clang::AbstractConditionalOperator& choice) {
  return choice.getQuestionLoc().isMacroID() && fails(choice.getFalseExpr());
}

bool isAssertion(const clang::IfStmt& statement) {
  return statement.getIfLoc().isMacroID() && statement.getCond() != nullptr &&
         statement.getElse() == nullptr && fails(statement.getThen());
}

Term noteAssertion(Machine& machine, Term holds, const clang::Expr& condition) {
  const Run& run = machine.run;
  KernelModel& model = machine.model;
  if (run.onHost || !model.launch || run.isDead() || holds.isTrue()) return holds;
  const Term fact = implies(run.path, holds);
  // One that fails whatever the launch marks an instance or a branch that is not meant to run.
  if (fact.has(kVarying | kApproximate | kData) || condition.isValueDependent() ||
      condition.isEvaluatable(machine.context) ||
      machine.context.getSourceManager().isInSystemHeader(
          machine.context.getSourceManager().getExpansionLoc(condition.getExprLoc()))) {
    return holds;
  }
  const bool isBroken = (allOf(machine.pool, model.facts) && fact).isFalse();
  if (!run.rehearsing) {
    model.stated.push_back({isBroken ? machine.pool.boolean(false) : fact,
                            locationOf(condition.getSourceRange(), machine.context),
                            textOf(condition.getSourceRange(), machine.context)});
  }
  return isBroken ? machine.pool.boolean(true) : holds;
}

}  // namespace crl
