#include "frontend/source/statement_site.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace crl {
namespace {

using namespace clang;

bool collectAncestors(const Stmt* root, const Stmt& wanted, std::vector<const Stmt*>& ancestors) {
  if (root == nullptr) return false;
  if (root == &wanted) return true;
  for (const Stmt* child : root->children()) {
    if (collectAncestors(child, wanted, ancestors)) {
      ancestors.push_back(root);
      return true;
    }
  }
  return false;
}

std::optional<StatementSite> siteIn(const FunctionDecl* function, const Stmt& statement) {
  while (function != nullptr && isLambdaCallOperator(function)) {
    function = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod());
  }
  StatementSite site{function, {}};
  if (function == nullptr || !collectAncestors(function->getBody(), statement, site.ancestors)) {
    return std::nullopt;
  }
  return site;
}

std::optional<StatementSite> searchScope(const DeclContext& scope, const Stmt& statement,
                                         const SourceManager& sources) {
  const FileID file = sources.getFileID(sources.getExpansionLoc(statement.getBeginLoc()));
  for (const Decl* declaration : scope.decls()) {
    if (!sources.isInFileID(sources.getExpansionLoc(declaration->getLocation()), file)) continue;
    std::optional<StatementSite> site;
    if (const auto* family = dyn_cast<FunctionTemplateDecl>(declaration)) {
      for (const FunctionDecl* instance : family->specializations()) {
        if (!site) site = siteIn(instance, statement);
      }
    } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      site = siteIn(function, statement);
    } else if (const auto* inner = dyn_cast<DeclContext>(declaration)) {
      site = searchScope(*inner, statement, sources);
    }
    if (site) return site;
  }
  return std::nullopt;
}

}  // namespace

bool anyWithin(const Stmt* root, llvm::function_ref<bool(const Stmt&)> test) {
  if (root == nullptr) return false;
  return test(*root) ||
         llvm::any_of(root->children(), [&](const Stmt* child) { return anyWithin(child, test); });
}

std::optional<StatementSite> siteOf(const Stmt& statement, const ASTContext& context) {
  // Nearly every statement names a local variable, which knows its function.
  const FunctionDecl* owner = nullptr;
  anyWithin(&statement, [&](const Stmt& part) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&part)) {
      owner = dyn_cast_or_null<FunctionDecl>(name->getDecl()->getParentFunctionOrMethod());
    }
    return owner != nullptr;
  });
  if (owner != nullptr) return siteIn(owner, statement);
  return searchScope(*context.getTranslationUnitDecl(), statement, context.getSourceManager());
}

}  // namespace crl
