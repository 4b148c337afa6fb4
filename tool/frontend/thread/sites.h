#pragma once

#include <clang/AST/Expr.h>

#include "frontend/census/coverage.h"
#include "model/kernel_model.h"

namespace crl {

/// Numbers the places where events happen. Most are never shown, so their locations wait for
/// `describe`.
class Sites {
 public:
  /// `subject` is the part of `statement` to quote.
  int at(const clang::Stmt* statement, const clang::Stmt* subject);

  /// While the body of a library function runs, events belong to the user's call of it.
  void enterCall(const clang::Expr* call, bool isLibrary);
  void leaveCall() { current_ = calls_[current_].caller; }

  bool isInLibrary() const { return calls_[current_].libraryCall != nullptr; }

  const clang::Stmt* statementAt(int site) const { return entries_[site].statement; }
  Site describe(int site, const clang::ASTContext& context) const;
  std::size_t size() const { return entries_.size(); }

  Coverage coverage;  ///< Of all statements, whether they make an event or not.

 private:
  struct Call {
    int caller = 0;
    const clang::Expr* expression = nullptr;
    const clang::Expr* libraryCall = nullptr;
  };
  struct Entry {
    const clang::Stmt* statement;
    const clang::Stmt* subject;
    int call;
  };

  std::vector<Call> calls_{Call{}};
  std::vector<Entry> entries_;
  llvm::DenseMap<std::pair<int, const clang::Stmt*>, int> callNumbers_;
  llvm::DenseMap<std::pair<int, const clang::Stmt*>, int> entryNumbers_;
  int current_ = 0;
};

}  // namespace crl
