#pragma once

#include <llvm/ADT/DenseMap.h>

#include "frontend/census/code.h"
#include "model/kernel_model.h"
#include "model/kernel_report.h"

namespace llvm {
class DILocation;
class DISubprogram;
}  // namespace llvm

namespace crl::executor {

/// Leads from the line and column of an instruction back to the user's code.
class SourceMap {
 public:
  explicit SourceMap(const clang::ASTContext& context) : context_(context) {}

  void addFunction(const llvm::DISubprogram* scope, const clang::FunctionDecl& function) {
    functions_[scope] = &function;
  }

  struct Statement {
    const clang::Stmt* node;
    Location location;
  };
  /// Those that Clang places there, the outermost first.
  llvm::ArrayRef<Statement> statementsAt(const llvm::DILocation& place);
  /// The statement that most likely makes an access there. Null if there is none.
  const Statement* accessAt(const llvm::DILocation& place, bool writes);

  crl::Site describe(const llvm::DILocation* place, bool writes);
  /// Whether the calls that lead to `place` include all of `via`, in that order.
  bool isReachedVia(const llvm::DILocation& place, llvm::ArrayRef<Location> via);

 private:
  using Points = llvm::DenseMap<std::pair<unsigned, unsigned>, llvm::SmallVector<Statement, 1>>;

  const clang::ASTContext& context_;
  llvm::DenseMap<const llvm::DISubprogram*, const clang::FunctionDecl*> functions_;
  std::map<const clang::FunctionDecl*, Points> points_;
};

}  // namespace crl::executor
