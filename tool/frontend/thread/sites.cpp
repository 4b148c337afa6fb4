#include "frontend/thread/sites.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/census/accessors.h"
#include "frontend/source/source_location.h"

namespace crl {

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
  llvm::SmallVector<const clang::Expr*> calls;
  for (int call = entry.call; call != 0; call = calls_[call].caller) {
    const clang::Expr* expression = calls_[call].expression;
    if (!context.getSourceManager().isInSystemHeader(expression->getExprLoc()))
      calls.insert(calls.begin(), expression);
  }
  for (const clang::Expr* call : calls)
    result.via.push_back(locationOf(call->getSourceRange(), context));
  if (!calls.empty()) countAccessorCalls(*coverage.entered.front().first, calls, result);
  return result;
}

}  // namespace crl
