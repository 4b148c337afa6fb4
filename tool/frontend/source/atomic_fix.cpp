#include "frontend/source/atomic_fix.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/source/fix_names.h"
#include "frontend/source/fix_target.h"
#include "frontend/source/fix_types.h"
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
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  if (expression == nullptr || pattern == nullptr) return false;
  return anyWithin(pattern->getBody(), [&](const Stmt& part) {
    const auto* written = dyn_cast<Expr>(&part);
    return written != nullptr && written->isTypeDependent() &&
           written->getSourceRange() == expression->getSourceRange() &&
           declaredType(*written)->isDependentType();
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
  bool hasMetBarrier = false;
  const auto readsBeforeBarrier = [&](const auto& first, const auto& last) {
    const auto barrier = std::find_if(first, last, synchronises);
    hasMetBarrier |= barrier != last;
    return std::any_of(first, barrier, reads);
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
      if (hasMetBarrier || synchronises(inner)) return false;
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

/// The first that has the atomic, where one that nvcc has compiled for lacks it.
unsigned leastArchitectureFor(const PlainUpdate& update, const ASTContext& context) {
  constexpr unsigned kFirstWithDoubleAdd = 60;
  constexpr unsigned kFirstWithWideLogic = 35;
  const QualType type = update.target->getType();
  if (context.getTypeSize(type) != context.getTypeSize(context.DoubleTy)) return 0;
  if (type->isFloatingType()) return kFirstWithDoubleAdd;
  return update.operation == "Add" ? 0 : kFirstWithWideLogic;
}

/// How far the effects of evaluating an expression may reach, or its value may depend.
enum class Reach : std::uint8_t { None, Memory, Variables };

bool callsLibrary(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  return callee != nullptr &&
         (callee->getBuiltinID() != 0 ||
          callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()));
}

Reach effectsOf(const Expr& expression) {
  Reach reach = Reach::None;
  anyWithin(&expression, [&](const Stmt& part) {
    const auto* unary = dyn_cast<UnaryOperator>(&part);
    const auto* binary = dyn_cast<BinaryOperator>(&part);
    if ((unary && unary->isIncrementDecrementOp()) || (binary && binary->isAssignmentOp()))
      reach = Reach::Variables;
    const auto* call = dyn_cast<CallExpr>(&part);
    if (call == nullptr) return false;
    const auto lends = [](const Expr* argument) {
      const QualType type = argument->getType();
      return type->isPointerType() ? !type->getPointeeType().isConstQualified()
                                   : argument->isGLValue() && !type.isConstQualified();
    };
    const FunctionDecl* callee = call->getDirectCallee();
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
    const bool hasState = method != nullptr && !method->isStatic() &&
                          (!method->isConst() || method->getParent()->isLambda());
    if (hasState || llvm::any_of(call->arguments(), lends)) reach = Reach::Variables;
    if (!callsLibrary(*call)) reach = std::max(reach, Reach::Memory);
    return false;
  });
  return reach;
}

/// Whether effects that reach so far can change what the expression reads.
bool isExposedTo(Reach effects, const Expr& expression) {
  return anyWithin(&expression, [&](const Stmt& part) {
    if (effects == Reach::None) return false;
    if (const auto* call = dyn_cast<CallExpr>(&part)) return !callsLibrary(*call);
    const auto* load = dyn_cast<ImplicitCastExpr>(&part);
    if (load == nullptr || load->getCastKind() != CK_LValueToRValue) return false;
    const auto* name = dyn_cast<DeclRefExpr>(load->getSubExpr()->IgnoreParens());
    const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (variable == nullptr) return true;
    const bool isOwn = variable->hasLocalStorage() && !variable->getType()->isReferenceType();
    return !variable->getType().isConstQualified() && (!isOwn || effects == Reach::Variables);
  });
}

/// An assignment evaluates its right side first, and a call its arguments in any order.
bool dependsOnOrder(const PlainUpdate& update) {
  if (update.operand == nullptr) return false;
  const Reach ofTarget = effectsOf(*update.target);
  const Reach ofOperand = effectsOf(*update.operand);
  return std::min(ofTarget, ofOperand) != Reach::None || isExposedTo(ofOperand, *update.target) ||
         isExposedTo(ofTarget, *update.operand);
}

std::string doubtAbout(const PlainUpdate& update, const ASTContext& context) {
  if (dependsOnOrder(update))
    return "the operands have side effects, and a call evaluates them in any order";
  // A real operand is converted alike, whichever type it has.
  const bool operandMatters =
      update.operand != nullptr && !update.target->getType()->isFloatingType();
  if (buildChoosesType(*update.target, context) ||
      (operandMatters && buildChoosesType(*update.operand, context))) {
    return "another build may choose a type that has no such atomic";
  }
  return "";
}

std::optional<std::string> atomicCallFor(const PlainUpdate& update, const StatementSite& site,
                                         const ASTContext& context) {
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
  const std::optional<std::string> name =
      spellingOfAtomic(("atomic" + operation).str(), update.target->getType(), site);
  if (!name) return std::nullopt;
  // Behind the colon of a label, two more would be read wrongly.
  const bool followsColon =
      name->starts_with(":") && isa<SwitchCase, LabelStmt>(site.ancestors.front());
  return ((followsColon ? " " : "") + *name + "(" + (hasPointer ? "" : "&") + place + ", " +
          operand + ")")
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
      !isSharedOrGlobal(*update->target, function) ||
      isReadNearby(store, *update, *site, context)) {
    return std::nullopt;
  }
  const std::optional<std::string> call = atomicCallFor(*update, *site, context);
  if (!call) return std::nullopt;

  Fix fix{"use '" + *call + "'",
          {{locationOf(store.getSourceRange(), context), *call}},
          doubtAbout(*update, context),
          leastArchitectureFor(*update, context)};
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
