#include "frontend/interpreter/host_helpers.h"
#include <clang/AST/Expr.h>
#include "frontend/library/library_table.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

bool isSmallEnough(const clang::FunctionDecl& helper) {
  // In AST nodes. A helper that computes a size is short, but one that builds a `dim3` decides a
  // launch's shape, and is worth following much further.
  constexpr int kLargestHelper = 600;
  constexpr int kLargestShapeBuilder = 10'000;
  int nodes = 0;
  bool buildsShape = false;
  anyWithin(helper.getBody(), [&](const clang::Stmt& node) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&node);
    buildsShape |= expression != nullptr && recordName(expression->getType()) == "dim3";
    return ++nodes > kLargestShapeBuilder;
  });
  return nodes <= (buildsShape ? kLargestShapeBuilder : kLargestHelper);
}

/// Adds the functions that `code` names, and the globals that it does more with than read.
void addUses(const clang::Stmt* code, llvm::SetVector<const clang::FunctionDecl*>& functions,
             HostHelpers::Variables& globals) {
  llvm::DenseSet<const clang::Stmt*> read;
  anyWithin(code, [&](const clang::Stmt& node) {
    const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&node);
    if (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue)
      read.insert(cast->getSubExpr()->IgnoreParens());
    const clang::Decl* named = nullptr;
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) named = name->getDecl();
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&node)) {
      named = member->getMemberDecl();
      if (read.contains(member)) read.insert(member->getBase()->IgnoreParens());
    }
    if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(named))
      functions.insert(function);
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
    if (variable != nullptr && variable->hasGlobalStorage() &&
        !variable->getType().isConstQualified() && !read.contains(&node))
      globals.insert(variable);
    return false;
  });
}

}  // namespace

bool HostHelpers::isWorthFollowing(const clang::FunctionDecl& definition) {
  const auto [entry, isNew] = worthFollowing_.try_emplace(&definition);
  if (isNew) entry->second = isSmallEnough(definition);
  return entry->second;
}

const HostHelpers::Variables& HostHelpers::globalsChangedBy(const clang::FunctionDecl& function) {
  const auto [entry, isNew] = changed_.try_emplace(&function);
  llvm::SetVector<const clang::FunctionDecl*> reached;
  if (isNew) reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [own, isUnread] = uses_.try_emplace(reached[next]);
    if (isUnread && !isLibraryFunction(*reached[next]))
      addUses(reached[next]->getBody(), own->second.functions, own->second.globals);
    reached.insert_range(own->second.functions);
    entry->second.insert_range(own->second.globals);
    // A template that is instantiated later has a body then.
    if (!reached[next]->isDefined()) uses_.erase(own);
  }
  return entry->second;
}

}  // namespace crl
