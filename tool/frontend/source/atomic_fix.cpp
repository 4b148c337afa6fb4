#include "frontend/source/atomic_fix.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include "frontend/source/plain_update.h"
#include "frontend/source/rewritable_text.h"
#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

using namespace clang;

bool isDiscarded(const Stmt& store, const StatementSite& site) {
  const Stmt* parent = site.ancestors.front();
  if (isa<CompoundStmt>(parent)) {
    return site.ancestors.size() == 1 || !isa<StmtExpr>(site.ancestors[1]);
  }
  // As a condition, the store would stand under a conversion.
  return isa<IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchCase, LabelStmt>(parent) &&
         !cast<Expr>(store).getType()->isBooleanType();
}

/// An atomic must not address a thread's own memory, which is what a helper's parameter may do at
/// another call. `place` is an lvalue or a pointer.
bool isSharedOrGlobal(const Expr& place, const FunctionDecl& function, bool throughPointer) {
  const Expr* bare = place.IgnoreParenCasts();
  const auto follow = [&](const Expr* next, bool indirect) {
    return isSharedOrGlobal(*next, function, throughPointer || indirect);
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
      return isSharedOrGlobal(*unary->getSubExpr(), function, false);
    }
    return follow(unary->getSubExpr(), unary->getOpcode() == UO_Deref);
  }
  if (const auto* sum = dyn_cast<BinaryOperator>(bare); sum && sum->isAdditiveOp()) {
    return follow(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS(), false);
  }
  const auto* name = dyn_cast<DeclRefExpr>(bare);
  const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable == nullptr) return false;
  if (variable->hasGlobalStorage() || variable->hasAttr<CUDASharedAttr>()) return true;
  const bool reassigned = anyWithin(function.getBody(), [&](const Stmt& statement) {
    const auto* assignment = dyn_cast<BinaryOperator>(&statement);
    return assignment != nullptr && assignment->getOpcode() == BO_Assign &&
           assignment->getLHS()->getReferencedDeclOfCallee() == variable &&
           isa<DeclRefExpr>(assignment->getLHS()->IgnoreParens());
  });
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

/// The type of an expression in a template, seen through subscripts, which Clang leaves dependent
/// as soon as the index or the extent is.
QualType declaredType(const Expr& expression) {
  const auto* element = dyn_cast<ArraySubscriptExpr>(expression.IgnoreParenImpCasts());
  if (element == nullptr) return expression.getType();
  const QualType base = declaredType(*element->getLHS());
  return base->isPointerType() || base->isArrayType()
             ? QualType(base->getPointeeOrArrayElementType(), 0)
             : base;
}

/// Another instantiation of the template may have a type for which there is no atomic.
bool typeVaries(const Expr* expression, const FunctionDecl& function) {
  if (expression == nullptr) return false;
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return anyWithin((pattern != nullptr ? pattern : &function)->getBody(), [&](const Stmt& part) {
    return isa<Expr>(part) && part.getSourceRange() == expression->getSourceRange() &&
           declaredType(cast<Expr>(part))->isDependentType();
  });
}

/// Whether the target is also read with no barrier in between, as in `out[n] = v; n++;`. That
/// needs the atomic's result, so a person has to rewrite it.
bool isReadNearby(const Stmt& store, const PlainUpdate& update, const StatementSite& site,
                  const ASTContext& context) {
  const auto reads = [&](const Stmt* code) {
    return anyWithin(code, [&](const Stmt& part) {
      const auto* load = dyn_cast<ImplicitCastExpr>(&part);
      return load != nullptr && load->getCastKind() == CK_LValueToRValue &&
             spelledAlike(*load, *update.target, context);
    });
  };
  const auto synchronises = [](const Stmt* code) {
    return anyWithin(code, [](const Stmt& part) {
      const auto* callee = isa<CallExpr>(part) ? cast<CallExpr>(part).getDirectCallee() : nullptr;
      return callee != nullptr && StringRef(callee->getNameAsString()).contains("sync");
    });
  };
  const auto readsBeforeBarrier = [&](const auto& first, const auto& last) {
    return std::any_of(first, std::find_if(first, last, synchronises), reads);
  };
  if (reads(update.operand)) return true;
  const Stmt* inner = &store;
  for (const Stmt* outer : site.ancestors) {
    if (outer != update.check) {
      const llvm::SmallVector<const Stmt*> parts(outer->children());
      const auto* here = llvm::find(parts, inner);
      const auto before = std::make_reverse_iterator(here);
      if (readsBeforeBarrier(here + 1, parts.end()) || readsBeforeBarrier(before, parts.rend())) {
        return true;
      }
      if (llvm::any_of(parts, synchronises)) return false;
    }
    inner = outer;
  }
  return false;
}

/// Whether CUDA has this atomic for the target, and it computes what the plain code does.
bool atomicExists(const PlainUpdate& update, const ASTContext& context) {
  const QualType type = update.target->getType();
  const auto is = [&](QualType other) { return ASTContext::hasSameUnqualifiedType(type, other); };
  if (type.isVolatileQualified() || update.target->getObjectKind() != OK_Ordinary) return false;
  // The operand has been converted to the type in which the operation is done.
  const QualType computed = update.operand != nullptr ? update.operand->getType() : type;
  const bool adds = update.operation == "Add" || update.operation == "Sub";
  if (is(context.FloatTy) || is(context.DoubleTy)) return adds && is(computed);
  const bool orders = update.operation == "Min" || update.operation == "Max";
  if (orders ? !is(computed) : !computed->isIntegerType()) return false;
  if (is(context.IntTy) || is(context.UnsignedIntTy)) return true;
  if (is(context.UnsignedLongLongTy)) return update.operation != "Sub";
  return is(context.LongLongTy) && orders;
}

std::optional<std::string> atomicCallFor(const PlainUpdate& update, const ASTContext& context) {
  const auto* dereference = dyn_cast<UnaryOperator>(update.target);
  const bool hasPointer = dereference != nullptr && dereference->getOpcode() == UO_Deref;
  const StringRef place =
      spellingOf((hasPointer ? dereference->getSubExpr()->IgnoreParenImpCasts() : update.target)
                     ->getSourceRange(),
                 context);
  std::string operand =
      update.operand != nullptr ? spellingOf(update.operand->getSourceRange(), context).str() : "1";
  if (place.empty() || operand.empty()) return std::nullopt;

  StringRef operation = update.operation;
  if (operation == "Sub" && update.target->getType()->isFloatingType()) {
    const Expr* written = update.operand != nullptr ? update.operand->IgnoreImpCasts() : nullptr;
    if (written != nullptr && written->getType()->isUnsignedIntegerType()) return std::nullopt;
    const bool isAtom =
        written == nullptr ||
        (written->getBeginLoc().isFileID() &&
         isa<DeclRefExpr, FloatingLiteral, IntegerLiteral, ArraySubscriptExpr, ParenExpr>(written));
    operation = "Add";
    operand = isAtom ? "-" + operand : "-(" + operand + ")";
  }
  return ("atomic" + operation + "(" + (hasPointer ? "" : "&") + place + ", " + operand + ")")
      .str();
}

}  // namespace

std::optional<Fix> suggestAtomic(const Stmt& statement, const ASTContext& context) {
  if (!isa<Expr>(statement)) return std::nullopt;
  const Expr& store = cast<Expr>(statement);
  if (store.getExprLoc().isMacroID() || store.isInstantiationDependent() ||
      !isPlainCode(spellingOf(store.getSourceRange(), context))) {
    return std::nullopt;
  }
  const std::optional<StatementSite> site = siteOf(store, context);
  if (!site || site->ancestors.empty()) return std::nullopt;
  const FunctionDecl& function = *site->function;
  if (!function.hasAttr<CUDAGlobalAttr>() &&
      (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>())) {
    return std::nullopt;
  }
  // An atomic returns the old value, and of the plain forms only `x++` and `x--` do.
  const bool yieldsOld = isa<UnaryOperator>(store) && cast<UnaryOperator>(store).isPostfix();
  const std::optional<PlainUpdate> update = plainUpdateOf(store, *site, context);
  if (!update || !(yieldsOld || isDiscarded(store, *site)) || !atomicExists(*update, context) ||
      typeVaries(update->target, function) || typeVaries(update->operand, function) ||
      !isSharedOrGlobal(*update->target, function, false) ||
      isReadNearby(store, *update, *site, context)) {
    return std::nullopt;
  }
  const std::optional<std::string> call = atomicCallFor(*update, context);
  if (!call) return std::nullopt;

  Fix fix{"use '" + *call + "'", {{locationOf(store.getSourceRange(), context), *call}}};
  if (update->check == nullptr) return fix;
  const IfStmt& check = *update->check;
  const SourceRange whole(check.getIfLoc(), check.getThen()->getEndLoc());
  if (check.getIfLoc().isMacroID() || check.getCond()->getExprLoc().isMacroID())
    return std::nullopt;
  if (isPlainCode(spellingOf(whole, context))) {
    fix.edits = {{locationOf(whole, context), *call + (check.getThen() == &store ? "" : ";")}};
    return fix;
  }
  // The braces stay, for the comments in them.
  const SourceRange head(check.getIfLoc(), check.getThen()->getBeginLoc());
  if (check.getThen() == &store || !isPlainCode(spellingOf(head, context)) ||
      spellingOf(whole, context).contains('#')) {
    return std::nullopt;
  }
  fix.edits.insert(fix.edits.begin(), {locationOf(head, context), "{"});
  return fix;
}

}  // namespace crl
