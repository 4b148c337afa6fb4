#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace crl {

/// A kernel as it is written, with the bodies that there are for it.
struct Kernel {
  const clang::FunctionDecl* written = nullptr;
  std::vector<const clang::FunctionDecl*> instances;  ///< Itself, unless it is a template.
};

/// The kernels in the user's code of a unit, and the functions that lead to their launches.
class UnitIndex {
 public:
  using Functions = llvm::SmallSetVector<const clang::FunctionDecl*, 4>;

  explicit UnitIndex(clang::ASTContext& context);

  std::vector<Kernel> kernels() const;
  bool leadsToLaunch(const clang::FunctionDecl& function) const {
    return launchers_.contains(&function);
  }
  /// Those that lead to a launch and that nothing in the unit calls.
  std::vector<const clang::FunctionDecl*> entryPoints() const;
  /// The functions that name `function`.
  llvm::ArrayRef<const clang::FunctionDecl*> usersOf(const clang::FunctionDecl& function) const;

 private:
  void addDeclaration(const clang::Decl& declaration);
  void addFunction(const clang::FunctionDecl& function);
  void addUses(const clang::FunctionDecl& user);
  bool holdsLaunch(const clang::FunctionDecl& function);
  void addLauncher(const clang::FunctionDecl* function);

  const clang::SourceManager& sources_;
  llvm::MapVector<const clang::FunctionDecl*, Kernel> kernels_;
  llvm::DenseMap<const clang::FunctionDecl*, Functions> users_;
  llvm::DenseSet<const clang::FunctionDecl*> seen_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> holdsLaunch_;  ///< By the function as written.
  Functions launchers_;
  Functions launchSites_;
};

}  // namespace crl
