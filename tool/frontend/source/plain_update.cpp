#include "frontend/source/plain_update.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>

namespace crl {
namespace {

using namespace clang;

StringRef operationOf(BinaryOperatorKind kind) {
  switch (kind) {
    case BO_Add:
      return "Add";
    case BO_Sub:
      return "Sub";
    case BO_And:
      return "And";
    case BO_Or:
      return "Or";
    case BO_Xor:
      return "Xor";
    default:
      return "";
  }
}

/// "Min" or "Max" for a call of the library's function, and not of a namesake.
StringRef operationOf(const CallExpr& call, const ASTContext& context) {
  const FunctionDecl* callee = call.getDirectCallee();
  if (callee == nullptr || callee->getIdentifier() == nullptr || call.getNumArgs() != 2 ||
      !context.getSourceManager().isInSystemHeader(callee->getLocation())) {
    return "";
  }
  if (callee->getName() == "min") return "Min";
  return callee->getName() == "max" ? "Max" : "";
}

/// `target = target op v`, in either order where that makes no difference.
std::optional<PlainUpdate> spelledOutUpdate(const Expr& target, const Expr& value,
                                            const ASTContext& context) {
  StringRef operation;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  if (const auto* binary = dyn_cast<BinaryOperator>(&value)) {
    operation = operationOf(binary->getOpcode());
    left = binary->getLHS();
    right = binary->getRHS();
  } else if (const auto* call = dyn_cast<CallExpr>(&value); call && call->getNumArgs() == 2) {
    operation = operationOf(*call, context);
    left = call->getArg(0);
    right = call->getArg(1);
  }
  if (operation.empty()) return std::nullopt;
  if (operation != "Sub" && spelledAlike(target, *right, context)) std::swap(left, right);
  if (!spelledAlike(target, *left, context)) return std::nullopt;
  return PlainUpdate{operation, &target, right};
}

/// `if (value > target) target = value;` with nothing else under the `if`.
std::optional<PlainUpdate> checkThenStore(const Expr& target, const Expr& value,
                                          const StatementSite& site, const ASTContext& context) {
  const auto* braces = dyn_cast<CompoundStmt>(site.ancestors.front());
  if (braces != nullptr && (braces->size() != 1 || site.ancestors.size() < 2)) return std::nullopt;
  const auto* check = dyn_cast<IfStmt>(site.ancestors[braces != nullptr ? 1 : 0]);
  if (check == nullptr || check->hasElseStorage() || check->hasInitStorage() ||
      check->hasVarStorage() || check->getCond() == nullptr || value.HasSideEffects(context)) {
    return std::nullopt;
  }
  const auto* test = dyn_cast<BinaryOperator>(check->getCond()->IgnoreParenImpCasts());
  if (test == nullptr || !test->isRelationalOp()) return std::nullopt;
  const Expr* greater = test->getLHS();
  const Expr* lesser = test->getRHS();
  if (test->getOpcode() == BO_LT || test->getOpcode() == BO_LE) std::swap(greater, lesser);
  if (spelledAlike(value, *greater, context) && spelledAlike(target, *lesser, context)) {
    return PlainUpdate{"Max", &target, greater, check};
  }
  if (spelledAlike(value, *lesser, context) && spelledAlike(target, *greater, context)) {
    return PlainUpdate{"Min", &target, lesser, check};
  }
  return std::nullopt;
}

}  // namespace

bool spelledAlike(const Expr& a, const Expr& b, const ASTContext& context) {
  const auto profile = [&](const Expr& expression) {
    llvm::FoldingSetNodeID id;
    expression.IgnoreParenImpCasts()->Profile(id, context, /*Canonical=*/true);
    return id;
  };
  return a.IgnoreParenImpCasts()->getStmtClass() == b.IgnoreParenImpCasts()->getStmtClass() &&
         profile(a) == profile(b);
}

std::optional<PlainUpdate> plainUpdateOf(const Expr& store, const StatementSite& site,
                                         const ASTContext& context) {
  if (const auto* step = dyn_cast<UnaryOperator>(&store); step && step->isIncrementDecrementOp()) {
    return PlainUpdate{step->isIncrementOp() ? "Add" : "Sub", step->getSubExpr()->IgnoreParens()};
  }
  const auto* assignment = dyn_cast<BinaryOperator>(&store);
  if (assignment == nullptr || !assignment->isAssignmentOp()) return std::nullopt;
  const Expr& target = *assignment->getLHS()->IgnoreParens();
  if (assignment->isCompoundAssignmentOp()) {
    const StringRef operation =
        operationOf(BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()));
    if (operation.empty()) return std::nullopt;
    return PlainUpdate{operation, &target, assignment->getRHS()};
  }
  // These forms evaluate the target twice, and the atomic evaluates it once.
  if (target.HasSideEffects(context)) return std::nullopt;
  const Expr& value = *assignment->getRHS()->IgnoreParenImpCasts();
  if (auto update = spelledOutUpdate(target, value, context)) return update;
  return checkThenStore(target, value, site, context);
}

}  // namespace crl
