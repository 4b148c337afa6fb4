#include <llvm/ADT/ScopeExit.h>

#include "frontend/interpreter/assertions.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/library/effects.h"
#include "frontend/source/source_location.h"
#include "frontend/thread/constants.h"
#include "frontend/thread/operators.h"

namespace crl {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

namespace {

/// The expression that a mere wrapper stands for, or null.
const Expr* wrappedBy(const clang::Stmt* node) {
  if (const auto* e = dyn_cast<clang::ParenExpr>(node)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::CXXBindTemporaryExpr>(node)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(node))
    return e->getReplacement();
  if (const auto* e = dyn_cast<clang::CXXDefaultArgExpr>(node)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::CXXDefaultInitExpr>(node)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::CXXRewrittenBinaryOperator>(node))
    return e->getSemanticForm();
  if (const auto* e = dyn_cast<clang::CompoundLiteralExpr>(node)) return e->getInitializer();
  if (const auto* e = dyn_cast<clang::OpaqueValueExpr>(node)) return e->getSourceExpr();
  if (const auto* e = dyn_cast<clang::ArrayInitLoopExpr>(node)) return e->getCommonExpr();
  const auto* list = dyn_cast<clang::ParenListExpr>(node);
  return list != nullptr && list->getNumExprs() == 1 ? list->getExpr(0) : nullptr;
}

/// Whether `expression` has the same value each time, if its operands do.
bool dependsOnlyOnOperands(const Expr& expression) {
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&expression))
    return name->isNonOdrUse() == clang::NOUR_Constant;
  return llvm::isa<clang::CastExpr, clang::BinaryOperator, clang::ParenExpr, clang::IntegerLiteral,
                   clang::SubstNonTypeTemplateParmExpr, clang::ConditionalOperator,
                   clang::UnaryOperator, clang::ConstantExpr, clang::CXXBoolLiteralExpr,
                   clang::UnaryExprOrTypeTraitExpr>(expression);
}

}  // namespace

Operand Interpreter::evaluate(const Expr* expression) {
  const QualType type =
      expression->getType().isNull() ? thread_.context.DependentTy : expression->getType();
  if (run_.isDead()) coverage_.mark(expression, Coverage::kUnreachable);
  const bool mayBeConstant =
      !run_.isDead() && type->isIntegerType() && dependsOnlyOnOperands(*expression);
  if (const auto known = mayBeConstant ? constants_.find(expression) : constants_.end();
      known != constants_.end())
    return known->second;
  const std::size_t variableSteps = variableSteps_++;
  if (run_.isDead() || !enter(expression)) return {.type = type, .source = expression};
  const llvm::scope_exit leave([&] { --nesting_; });
  Operand result = Visit(expression);
  if (result.type.isNull()) result.type = type;
  if (result.source == nullptr) result.source = expression;
  const bool isNowhere = result.isPlace() ? result.address.is(Op::Constant)
                                          : expression->isLValue() || type->isDependentType();
  if (isNowhere && !run_.isDead()) coverage_.mark(expression, Coverage::kNowhere);
  if (mayBeConstant && variableSteps_ == variableSteps + 1 && !result.isPlace() &&
      result.value.size() == 1 && result.value[0].term.is(Op::Constant)) {
    --variableSteps_;
    constants_[expression] = result;
  }
  return result;
}

Operand Interpreter::read(const Operand& operand) {
  if (observer_ != nullptr && operand.isPlace()) observer_->noteAccess(operand, false);
  return thread_.load(operand);
}

Term Interpreter::conditionOf(const Expr* expression) {
  return crl::conditionOf(thread_, valueOf(expression));
}

std::optional<Operand> Interpreter::operandOf(std::optional<Value> value, const Expr* source) {
  if (!value) return std::nullopt;
  return Operand{.type = source->getType(), .source = source, .value = std::move(*value)};
}

std::optional<Operand> Interpreter::constantOf(const Expr* expression) {
  Expr::EvalResult result;
  if (expression->isValueDependent() || !Types::hasLayout(expression->getType()) ||
      !expression->EvaluateAsRValue(result, thread_.context) || result.HasSideEffects) {
    return std::nullopt;
  }
  return operandOf(constantValue(thread_, result.Val, expression->getType()), expression);
}

Operand Interpreter::VisitIntegerLiteral(const clang::IntegerLiteral* literal) {
  const QualType type = literal->getType();
  const llvm::APSInt number(literal->getValue(), type->isUnsignedIntegerType());
  return thread_.scalar(thread_.pool.constant(number.extOrTrunc(64).getSExtValue()), type);
}

Operand Interpreter::VisitConstantExpr(const clang::ConstantExpr* constant) {
  const auto known = operandOf(
      constantValue(thread_, constant->getAPValueResult(), constant->getType()), constant);
  return known ? *known : evaluate(constant->getSubExpr());
}

Operand Interpreter::VisitStmt(const clang::Stmt* statement) {
  const auto* expression = llvm::cast<Expr>(statement);
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expression)) {
    const auto bound = frame_->opaqueValues.find(opaque);
    if (bound != frame_->opaqueValues.end()) return bound->second;
  }
  if (reportsFailure(*expression)) run_.require(thread_.pool.boolean(false));
  if (const Expr* inner = wrappedBy(expression)) return evaluate(inner);
  const QualType type =
      expression->getType().isNull() ? thread_.context.DependentTy : expression->getType();
  if (llvm::isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr,
                clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(expression)) {
    return thread_.scalar(thread_.pool.constant(0), type);
  }
  if (llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(expression)) {
    return SymbolicThread::place(thread_.memory.allocate(expression, 1), type, expression);
  }
  if (llvm::isa<clang::CXXThrowExpr>(expression)) {
    run_.require(thread_.pool.boolean(false));
    return {};
  }
  const bool isBroken = llvm::isa<clang::RecoveryExpr>(expression);
  if (!isBroken && !llvm::isa<clang::CXXNewExpr>(expression)) {
    if (const auto constant = constantOf(expression)) return *constant;
  }
  if (!isBroken && expression->isValueDependent() && expression->children().empty()) {
    const Symbol symbol{.role = Role::Parameter,
                        .name = "a constant that no instantiation gives",
                        .traits = kApproximate,
                        .isReason = true};
    const StepKey key = llvm::hash_value(textOf(expression->getSourceRange(), thread_.context));
    return thread_.scalar(thread_.pool.apply(run_.symbolAt(key, symbol)), type);
  }
  LibraryCall call{.thread = thread_, .expression = expression, .type = type};
  if (!llvm::isa<clang::UnaryExprOrTypeTraitExpr>(expression)) {
    for (const clang::Stmt* child : expression->children()) {
      if (const auto* part = llvm::dyn_cast_or_null<Expr>(child))
        call.arguments.push_back(evaluate(part));
    }
  }
  if (isBroken && run_.onHost && !run_.isDead()) {
    const Term holds = checkedByMissingMacro(thread_, llvm::cast<clang::RecoveryExpr>(*expression),
                                             call.arguments);
    if (holds.exists()) run_.require(holds);
  }
  return isBroken ? callUnknown(call, "it holds code that does not compile")
                  : effects::unknown(call);
}

Operand Interpreter::VisitStmtExpr(const clang::StmtExpr* block) {
  const clang::CompoundStmt& body = *block->getSubStmt();
  for (const clang::Stmt* statement : body.body()) {
    const auto* last = statement == body.body_back() ? dyn_cast<Expr>(statement) : nullptr;
    if (last != nullptr) return valueOf(last);
    execute(statement);
  }
  return {};
}

}  // namespace crl
