#include <clang/AST/ExprCXX.h>

#include "frontend/source/rewritable_text.h"
#include "frontend/source/scope_fix.h"
#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

using namespace clang;

Fix replaceName(SourceLocation name, StringRef replacement, const ASTContext& context) {
  return {("use '" + replacement + "'").str(), {{locationOf(name, context), replacement.str()}}};
}

/// The object of `object.fetch_add(1)` or `object += 1`.
const Expr* objectOf(const Stmt& statement) {
  if (const auto* call = dyn_cast<CXXMemberCallExpr>(&statement)) {
    return call->getImplicitObjectArgument()->IgnoreParenImpCasts()->IgnoreImplicit();
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
  return call != nullptr ? call->getArg(0)->IgnoreParenImpCasts()->IgnoreImplicit() : nullptr;
}

/// Where the object's type is written, if no other code depends on that type.
SourceRange ownTypeOf(const Expr& object) {
  if (const auto* temporary = dyn_cast<ExplicitCastExpr>(&object)) {
    return temporary->getTypeInfoAsWritten()->getTypeLoc().getSourceRange();
  }
  if (const auto* temporary = dyn_cast<CXXTemporaryObjectExpr>(&object)) {
    return temporary->getTypeSourceInfo()->getTypeLoc().getSourceRange();
  }
  const auto* name = dyn_cast<DeclRefExpr>(&object);
  const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (variable == nullptr || !variable->isLocalVarDecl() ||
      variable->getType()->isReferenceType()) {
    return {};
  }
  const auto names = [&](const Stmt* part) {
    return isa_and_nonnull<DeclRefExpr>(part) && cast<DeclRefExpr>(part)->getDecl() == variable;
  };
  int otherUses = 0;
  anyWithin(cast<Decl>(variable->getParentFunctionOrMethod())->getBody(), [&](const Stmt& part) {
    otherUses += static_cast<int>(names(&part)) - static_cast<int>(names(objectOf(part)));
    return false;
  });
  return otherUses == 0 ? variable->getTypeSourceInfo()->getTypeLoc().getSourceRange()
                        : SourceRange();
}

}  // namespace

std::optional<Fix> suggestWiderScope(const Stmt& atomic, const ASTContext& context) {
  if (!isa<CallExpr>(atomic)) return std::nullopt;
  const auto& call = cast<CallExpr>(atomic);
  if (const Expr* object = objectOf(call)) {
    const SourceRange type = ownTypeOf(*object);
    if (type.isInvalid() || type.getBegin().isMacroID()) return std::nullopt;
    const StringRef text = spellingOf(type, context);
    const std::size_t scope = text.find("thread_scope_block");
    if (scope == StringRef::npos || !text.contains("atomic_ref") || !isPlainCode(text)) {
      return std::nullopt;
    }
    const SourceLocation name = type.getBegin().getLocWithOffset(static_cast<int>(scope));
    return replaceName(name, "thread_scope_device", context);
  }
  const SourceLocation name = call.getCallee()->IgnoreParenImpCasts()->getExprLoc();
  StringRef text = spellingOf(name, context);
  if (name.isMacroID() || !text.starts_with("atomic") || !text.consume_back("_block")) {
    return std::nullopt;
  }
  return replaceName(name, text, context);
}

}  // namespace crl
