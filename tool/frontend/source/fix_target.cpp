#include "frontend/source/fix_target.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include "frontend/source/shared_variable.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

using namespace clang;

/// Whether the lvalue is the variable, or a part of it.
bool isPartOf(const Expr& lvalue, const VarDecl& variable) {
  const Expr* bare = lvalue.IgnoreParens();
  if (const auto* load = dyn_cast<ImplicitCastExpr>(bare))
    return load->getCastKind() == CK_NoOp && isPartOf(*load->getSubExpr(), variable);
  if (const auto* member = dyn_cast<MemberExpr>(bare))
    return !member->isArrow() && isPartOf(*member->getBase(), variable);
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare)) {
    const Expr& base = *element->getBase()->IgnoreParenImpCasts();
    return base.getType()->isArrayType() && isPartOf(base, variable);
  }
  return isa<DeclRefExpr>(bare) && cast<DeclRefExpr>(bare)->getDecl() == &variable;
}

/// Whether a pointer in the variable may get another origin within `code`: it is assigned, or
/// something else gets hold of it. Reading and stepping it do neither.
bool mayBeRedirected(const VarDecl& variable, const Stmt& code) {
  const Expr* used = nullptr;
  if (const auto* load = dyn_cast<ImplicitCastExpr>(&code)) {
    if (load->getCastKind() == CK_LValueToRValue) used = load->getSubExpr();
  } else if (const auto* step = dyn_cast<UnaryOperator>(&code)) {
    if (step->isIncrementDecrementOp()) used = step->getSubExpr();
  } else if (const auto* jump = dyn_cast<CompoundAssignOperator>(&code)) {
    used = jump->getLHS();
  }
  if (used != nullptr && !isPartOf(*used, variable)) used = nullptr;
  if (const auto* lvalue = dyn_cast<Expr>(&code); lvalue && isPartOf(*lvalue, variable))
    return !lvalue->getType().isConstQualified() && !lvalue->getType()->isArithmeticType();
  // The body of a lambda shows what becomes of its captures.
  if (const auto* lambda = dyn_cast<LambdaExpr>(&code))
    return mayBeRedirected(variable, *lambda->getBody());
  return llvm::any_of(code.children(), [&](const Stmt* child) {
    return child != nullptr && child != used && mayBeRedirected(variable, *child);
  });
}

/// `place` is an lvalue or a pointer.
bool leadsOutside(const Expr& place, const FunctionDecl& function, bool throughPointer) {
  const Expr* bare = place.IgnoreParenCasts();
  const auto follow = [&](const Expr* next, bool indirect) {
    return leadsOutside(*next, function, throughPointer || indirect);
  };
  const auto isPointer = [](const Expr* e) {
    return e->IgnoreParenImpCasts()->getType()->isPointerType();
  };
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare)) {
    return follow(element->getBase(), isPointer(element->getBase()));
  }
  if (const auto* member = dyn_cast<MemberExpr>(bare)) {
    const ValueDecl* field = member->getMemberDecl();
    if (field->hasAttr<PackedAttr>() ||
        cast<Decl>(field->getDeclContext())->hasAttr<PackedAttr>() ||
        cast<Decl>(field->getDeclContext())->hasAttr<MaxFieldAlignmentAttr>()) {
      return false;
    }
    return follow(member->getBase(), member->isArrow());
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(bare)) {
    if (unary->getOpcode() == UO_AddrOf) {
      return leadsOutside(*unary->getSubExpr(), function, false);
    }
    return follow(unary->getSubExpr(), unary->getOpcode() == UO_Deref);
  }
  if (const auto* sum = dyn_cast<BinaryOperator>(bare); sum && sum->isAdditiveOp()) {
    return follow(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS(), false);
  }
  const auto* name = dyn_cast<DeclRefExpr>(bare);
  const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable == nullptr) return false;
  if (variable->hasGlobalStorage() || isShared(*variable)) return true;
  const bool reassigned =
      !variable->getType()->isReferenceType() && mayBeRedirected(*variable, *function.getBody());
  if (isa<ParmVarDecl>(variable)) {
    return throughPointer && !reassigned && variable->getDeclContext() == &function &&
           function.hasAttr<CUDAGlobalAttr>();
  }
  const Expr* initial = variable->getInit();
  const QualType type = variable->getType();
  if (initial == nullptr || !(type->isReferenceType() || (type->isPointerType() && !reassigned))) {
    return false;
  }
  const bool namesItself = anyWithin(initial, [&](const Stmt& part) {
    return isa<DeclRefExpr>(part) && cast<DeclRefExpr>(part).getDecl() == variable;
  });
  return !namesItself && follow(initial, false);
}

}  // namespace

bool isSharedOrGlobal(const Expr& target, const FunctionDecl& function) {
  return leadsOutside(target, function, false);
}

}  // namespace crl
