#include "executor/emit/source_map.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "frontend/census/accessors.h"
#include "frontend/census/stores.h"
#include "frontend/source/source_location.h"

namespace crl::executor {
namespace {

bool isCall(const clang::Stmt& node) {
  return llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::AsmStmt>(node);
}

}  // namespace

llvm::ArrayRef<SourceMap::Statement> SourceMap::statementsAt(const llvm::DILocation& place) {
  const clang::FunctionDecl* function = functions_.lookup(place.getScope()->getSubprogram());
  if (function == nullptr) return {};
  const auto [entry, isNew] = points_.try_emplace(function);
  Points& points = entry->second;
  for (Statements open = isNew ? codeOf(*function) : Statements(); !open.empty();) {
    const clang::Stmt* node = open.pop_back_val();
    if (node == nullptr) continue;
    open.append(partsOf(*node));
    const auto* expression = llvm::dyn_cast<clang::Expr>(node);
    if (expression != nullptr ? expression->IgnoreImplicit()->IgnoreParens() != node
                              : !llvm::isa<clang::AsmStmt, clang::ReturnStmt>(node))
      continue;
    const clang::PresumedLoc at = context_.getSourceManager().getPresumedLoc(
        expression != nullptr ? expression->getExprLoc() : node->getBeginLoc());
    if (at.isValid()) points[{at.getLine(), at.getColumn()}].push_back({node});
  }
  const auto found = points.find({place.getLine(), place.getColumn()});
  if (found == points.end()) return {};
  for (Statement& statement : found->second) {
    if (statement.location.line == 0)
      statement.location = locationOf(statement.node->getSourceRange(), context_);
  }
  return found->second;
}

const SourceMap::Statement* SourceMap::accessAt(const llvm::DILocation& place, bool writes) {
  const llvm::ArrayRef<Statement> statements = statementsAt(place);
  const auto fits = [&](const Statement& statement) {
    const clang::Stmt& node = *statement.node;
    if (isCall(node)) return 1;
    if (writes) return targetOf(node) != nullptr ? 2 : 0;
    return llvm::isa<clang::ArraySubscriptExpr, clang::MemberExpr, clang::UnaryOperator>(node) ? 2
                                                                                               : 0;
  };
  return statements.empty() ? nullptr : &*std::ranges::max_element(statements, {}, fits);
}

crl::Site SourceMap::describe(const llvm::DILocation* place, bool writes) {
  crl::Site site;
  llvm::SmallVector<const clang::Expr*> calls;
  const clang::FunctionDecl* outermost = nullptr;
  for (; place != nullptr; place = place->getInlinedAt()) {
    outermost = functions_.lookup(place->getScope()->getSubprogram());
    if (site.location.line != 0) {
      const llvm::ArrayRef<Statement> statements = statementsAt(*place);
      const auto* call = llvm::find_if(statements, [](const Statement& s) {
        return isCall(*s.node) && llvm::isa<clang::Expr>(s.node);
      });
      if (call == statements.end()) continue;
      site.via.insert(site.via.begin(), call->location);
      calls.insert(calls.begin(), llvm::cast<clang::Expr>(call->node));
    } else if (const Statement* statement = accessAt(*place, writes)) {
      const clang::Stmt* target = targetOf(*statement->node);
      site.location = statement->location;
      site.text =
          textOf((target != nullptr ? target : statement->node)->getSourceRange(), context_);
    }
  }
  if (outermost != nullptr) countAccessorCalls(*outermost, calls, site);
  return site;
}

bool SourceMap::isReachedVia(const llvm::DILocation& place, llvm::ArrayRef<Location> via) {
  for (const llvm::DILocation* call = place.getInlinedAt(); call != nullptr && !via.empty();
       call = call->getInlinedAt()) {
    if (llvm::is_contained(llvm::map_range(statementsAt(*call), std::mem_fn(&Statement::location)),
                           via.back()))
      via = via.drop_back();
  }
  return via.empty();
}

}  // namespace crl::executor
