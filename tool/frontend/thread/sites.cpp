#include "frontend/thread/sites.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/source/source_location.h"

namespace crl {
namespace {

/// A load, a store or an operator of a vector type has no more statements. With an index to compute
/// from, a function that has more than a few is where the addresses are chosen.
constexpr std::size_t kMostStatements = 8;
constexpr std::size_t kMostStatementsWithIndex = 2;

/// Takes the statements of `code` from `budget`. False if they are too many, or if it names memory
/// or an id that it was not given.
bool staysWithin(const clang::Stmt* code, std::size_t& budget) {
  if (code == nullptr) return true;
  if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(code)) {
    if (block->size() > budget) return false;
    budget -= block->size();
  } else if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(code)) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(use->getDecl());
    return variable == nullptr || variable->hasLocalStorage() ||
           (variable->getType().isConstQualified() && variable->getType()->isScalarType());
  } else if (llvm::isa<clang::PseudoObjectExpr>(code)) {
    return false;
  }
  return llvm::all_of(code->children(),
                      [&](const clang::Stmt* part) { return staysWithin(part, budget); });
}

/// As in `Policy::apply(x)` or `policy.apply(x)`, where `Policy` is a template parameter.
bool isChosenByTemplate(const clang::CallExpr& call) {
  const clang::Expr* callee = call.getCallee()->IgnoreParenImpCasts();
  const clang::Type* owner = nullptr;
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(callee)) {
    owner = member->getBase()->IgnoreParenImpCasts()->getType().getTypePtr();
  } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(callee);
             name != nullptr &&
             name->getQualifier().getKind() == clang::NestedNameSpecifier::Kind::Type) {
    owner = name->getQualifier().getAsType();
  }
  return owner != nullptr && owner->getAs<clang::SubstTemplateTypeParmType>() != nullptr;
}

enum class Callee : std::uint8_t { Other, Accessor, IndexFreeAccessor };

Callee calleeOf(const clang::Expr& expression) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  // A functor is its author's own line, and the kernel that runs it seldom is.
  if (callee == nullptr || callee->getOverloadedOperator() == clang::OO_Call ||
      isChosenByTemplate(*call))
    return Callee::Other;
  const clang::SourceManager& sources = callee->getASTContext().getSourceManager();
  if (sources.isInMainFile(callee->getLocation()) && !sources.isInMainFile(call->getExprLoc()))
    return Callee::Other;
  const bool takesIndex = llvm::any_of(callee->parameters(), [](const clang::ParmVarDecl* given) {
    return given->getType().getNonReferenceType()->isIntegerType();
  });
  std::size_t budget = takesIndex ? kMostStatementsWithIndex : kMostStatements;
  if (!staysWithin(callee->getBody(), budget)) return Callee::Other;
  return takesIndex ? Callee::Accessor : Callee::IndexFreeAccessor;
}

}  // namespace

int Sites::at(const clang::Stmt* statement, const clang::Stmt* subject) {
  int call = current_;
  for (; calls_[call].libraryCall != nullptr; call = calls_[call].caller) {
    statement = subject = calls_[call].libraryCall;
  }
  const auto [entry, isNew] = entryNumbers_.try_emplace({call, statement}, entries_.size());
  if (isNew) entries_.push_back({statement, subject != nullptr ? subject : statement, call});
  return entry->second;
}

void Sites::enterCall(const clang::Expr* call, bool isLibrary) {
  const auto [entry, isNew] = callNumbers_.try_emplace({current_, call}, calls_.size());
  if (isNew) calls_.push_back({current_, call, isLibrary ? call : nullptr});
  current_ = entry->second;
}

Site Sites::describe(int site, const clang::ASTContext& context) const {
  const Entry& entry = entries_[site];
  Site result{locationOf(entry.statement->getSourceRange(), context),
              {},
              textOf(entry.subject->getSourceRange(), context)};
  for (int call = entry.call; call != 0; call = calls_[call].caller) {
    const clang::Expr& expression = *calls_[call].expression;
    if (context.getSourceManager().isInSystemHeader(expression.getExprLoc())) continue;
    if (result.accessorCalls == result.via.size()) {
      const Callee callee = calleeOf(expression);
      if (callee != Callee::Other) ++result.accessorCalls;
      if (callee == Callee::IndexFreeAccessor && result.indexFreeCalls == result.via.size())
        ++result.indexFreeCalls;
    }
    result.via.insert(result.via.begin(), locationOf(expression.getSourceRange(), context));
  }
  return result;
}

}  // namespace crl
