#include "frontend/source/fix_names.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>

#include <set>

namespace crl {
namespace {

using namespace clang;

/// Also through its bases, and the namespaces that it uses.
bool declares(const DeclContext& scope, DeclarationName name, std::set<const DeclContext*>& seen) {
  if (scope.isFunctionOrMethod() || scope.isTransparentContext() || !seen.insert(&scope).second)
    return false;
  if (!scope.isTranslationUnit() && !scope.lookup(name).empty()) return true;
  if (const auto* record = dyn_cast<CXXRecordDecl>(&scope)) {
    return llvm::any_of(record->bases(), [&](const CXXBaseSpecifier& base) {
      const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
      return parent != nullptr && declares(*parent, name, seen);
    });
  }
  return llvm::any_of(scope.using_directives(), [&](const UsingDirectiveDecl* directive) {
    return declares(*directive->getNominatedNamespace(), name, seen);
  });
}

bool isHidden(DeclarationName name, const FunctionDecl& function) {
  std::set<const DeclContext*> seen;
  for (const DeclContext* scope = &function; scope != nullptr; scope = scope->getParent()) {
    if (declares(*scope, name, seen)) return true;
  }
  const auto hides = [&](const Decl* local) {
    if (const auto* directive = dyn_cast<UsingDirectiveDecl>(local))
      return declares(*directive->getNominatedNamespace(), name, seen);
    return isa<NamedDecl>(local) && cast<NamedDecl>(local)->getDeclName() == name;
  };
  return llvm::any_of(function.parameters(), hides) ||
         anyWithin(function.getBody(), [&](const Stmt& part) {
           return isa<DeclStmt>(part) && llvm::any_of(cast<DeclStmt>(part).decls(), hides);
         });
}

/// Whether a declaration of the user's in the global namespace may be chosen for the target.
bool mayBeChosen(const NamedDecl& declaration, QualType target) {
  if (declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation()))
    return false;
  const FunctionDecl* overload = declaration.getUnderlyingDecl()->getAsFunction();
  if (overload == nullptr || overload->getNumParams() == 0) return true;
  const QualType first = overload->getParamDecl(0)->getType();
  return first->isDependentType() ||
         (first->isPointerType() &&
          ASTContext::hasSameUnqualifiedType(first->getPointeeType(), target));
}

}  // namespace

std::optional<std::string> spellingOfAtomic(StringRef name, QualType target,
                                            const StatementSite& site) {
  const ASTContext& context = site.function->getASTContext();
  const IdentifierInfo& identifier = context.Idents.get(name);
  if (identifier.hadMacroDefinition() ||
      llvm::any_of(context.getTranslationUnitDecl()->lookup(&identifier),
                   [&](const NamedDecl* global) { return mayBeChosen(*global, target); })) {
    return std::nullopt;
  }
  return (isHidden(&identifier, *site.function) ? "::" : "") + name.str();
}

}  // namespace crl
