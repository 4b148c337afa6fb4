#pragma once

#include <clang/AST/Decl.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace crl {

/// What a run needs to know of the host functions that lead to no launch.
class HostHelpers {
 public:
  using Variables = llvm::SmallSetVector<const clang::VarDecl*, 2>;

  /// They are followed only if they are small, or build a shape.
  bool isWorthFollowing(const clang::FunctionDecl& definition);
  /// The globals that the bodies in this unit may change during a call of `function`.
  const Variables& globalsChangedBy(const clang::FunctionDecl& function);

 private:
  /// What a function's own body names.
  struct Uses {
    llvm::SetVector<const clang::FunctionDecl*> functions;
    Variables globals;
  };

  llvm::DenseMap<const clang::FunctionDecl*, Uses> uses_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> worthFollowing_;
  llvm::DenseMap<const clang::FunctionDecl*, Variables> changed_;
};

}  // namespace crl
