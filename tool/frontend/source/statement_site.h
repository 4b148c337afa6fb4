#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
}  // namespace clang

namespace crl {

/// Where a statement stands in its function.
struct StatementSite {
  const clang::FunctionDecl* function = nullptr;  ///< Never a lambda, but the function around it.
  std::vector<const clang::Stmt*> ancestors;      ///< From the parent out to the function's body.
};

/// Stands in for `ASTContext::getParents`, whose first call walks every header of the unit.
std::optional<StatementSite> siteOf(const clang::Stmt& statement, const clang::ASTContext& context);

/// Whether `root`, or anything below it, passes the test.
bool anyWithin(const clang::Stmt* root, llvm::function_ref<bool(const clang::Stmt&)> test);

}  // namespace crl
