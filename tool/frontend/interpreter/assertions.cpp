#include "frontend/interpreter/assertions.h"

#include <clang/AST/ASTContext.h>

#include <clang/AST/ExprCXX.h>
#include "frontend/source/source_location.h"
#include "frontend/thread/operators.h"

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

bool reportsFailure(const clang::Expr& expression) {
  const auto* temporary = llvm::dyn_cast<clang::CXXBindTemporaryExpr>(&expression);
  const clang::CXXDestructorDecl* destructor =
      temporary != nullptr ? temporary->getTemporary()->getDestructor() : nullptr;
  return destructor != nullptr && destructor->getParent()->isAnyDestructorNoReturn();
}

Term checkedByMissingMacro(SymbolicThread& thread, const clang::RecoveryExpr& call,
                           llvm::ArrayRef<Operand> arguments) {
  const auto* callee = arguments.size() > 1
                           ? llvm::dyn_cast<clang::UnresolvedLookupExpr>(call.subExpressions()[0])
                           : nullptr;
  if (callee == nullptr || callee->getName().getAsIdentifierInfo() == nullptr) return {};
  llvm::StringRef name = callee->getName().getAsIdentifierInfo()->getName();
  static constexpr std::pair<llvm::StringLiteral, clang::BinaryOperatorKind> kComparisons[] = {
      {"_EQ", clang::BO_EQ}, {"_NE", clang::BO_NE}, {"_LT", clang::BO_LT},
      {"_LE", clang::BO_LE}, {"_GT", clang::BO_GT}, {"_GE", clang::BO_GE}};
  const auto* comparison = llvm::find_if(
      kComparisons, [&](const auto& entry) { return name.consume_back(entry.first); });
  if (!name.ends_with("CHECK") && !name.ends_with("ASSERT") && !name.ends_with("ENFORCE"))
    return {};
  const Operand left = thread.load(arguments[1]);
  // `CUDA_CHECK(call)` takes a status, which is zero where all is well.
  if (comparison == std::end(kComparisons))
    return left.type->isBooleanType() ? conditionOf(thread, left) : Term();
  if (arguments.size() < 3 || !left.type->isIntegerType() || !arguments[2].type->isIntegerType())
    return {};
  return thread.term(applyBinary(thread, comparison->second, left, thread.load(arguments[2]),
                                 thread.context.BoolTy, &call));
}

Term noteAssertion(SymbolicThread& thread, Term holds, const clang::Expr& condition) {
  const Run& run = thread.run;
  KernelModel& model = thread.model;
  if (run.onHost || !model.launch || run.isDead() || holds.isTrue()) return holds;
  const Term fact = implies(run.path, holds);
  // One that fails whatever the launch marks an instance or a branch that is not meant to run.
  if (fact.has(kVarying | kApproximate | kData) || condition.isValueDependent() ||
      condition.isEvaluatable(thread.context) ||
      thread.context.getSourceManager().isInSystemHeader(
          thread.context.getSourceManager().getExpansionLoc(condition.getExprLoc()))) {
    return holds;
  }
  const bool isBroken = (allOf(thread.pool, model.facts) && fact).isFalse();
  if (!run.rehearsing) {
    model.stated.push_back({isBroken ? thread.pool.boolean(false) : fact,
                            locationOf(condition.getSourceRange(), thread.context),
                            textOf(condition.getSourceRange(), thread.context)});
  }
  return isBroken ? thread.pool.boolean(true) : holds;
}

}  // namespace crl
