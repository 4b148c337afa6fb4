#pragma once

#include <llvm/ADT/MapVector.h>

#include "frontend/census/code.h"

namespace crl {

/// A kernel as it is written, with the bodies that there are for it.
struct Kernel {
  const clang::FunctionDecl* written = nullptr;
  std::vector<const clang::FunctionDecl*> instances;  ///< Itself, unless it is a template.
};

/// Device code that host code makes: a functor's operator, or a lambda.
struct Functor {
  const clang::FunctionDecl* function = nullptr;
  const clang::Expr* handedTo = nullptr;  ///< A call of code that is out of sight, or null.
  bool isHandedOnDevice = false;          ///< That call may be in a kernel's reach.
};

/// Where a unit's device code can start, and who names which function. It is read from the AST
/// alone, before any engine runs.
class Census {
 public:
  explicit Census(clang::ASTContext& context);

  std::vector<Kernel> kernels() const;
  /// Those that the program's host code makes. What an unused inline function makes is left out.
  std::vector<Functor> functors() const;
  /// The functors, and the device functions that code out of sight can call, by name or through a
  /// pointer.
  Functions deviceEntries() const;

  /// The device functions, as written, whose bodies matter only where a kernel's code calls them.
  Functions helpers() const;

  /// The definitions that other units can use, and the device functions among them.
  const Functions& exported() const { return allExported_; }
  const Functions& exportedForDevice() const { return exported_; }
  /// The user's functions that the unit names and does not define, by their first declarations.
  const Functions& undefined() const { return undefined_; }
  /// The functions that hold a launch.
  const Functions& launchHolders() const { return launchHolders_; }
  /// The variables outside functions that have initialisers.
  llvm::ArrayRef<const clang::VarDecl*> initialisers() const { return initialisers_; }
  /// The functions that name `function`. Of device code, only that which launches is looked at.
  llvm::ArrayRef<const clang::FunctionDecl*> usersOf(const clang::FunctionDecl& function) const;
  /// The canonical declarations of all functions that have users.
  auto usedFunctions() const { return llvm::make_first_range(users_); }
  /// The calls that hand a functor to a parallel algorithm, with the functions that hold them.
  const llvm::MapVector<const clang::Expr*, const clang::FunctionDecl*>& algorithmCalls() const {
    return algorithmCalls_;
  }
  /// Whether the initialiser of a variable outside functions names it.
  bool isNamedByInitialiser(const clang::FunctionDecl& function) const {
    return namedByInitialisers_.contains(function.getCanonicalDecl());
  }
  /// The functions whose address such code takes, and that a pointer of `type` may lead to. A type
  /// that says nothing, such as `void*`, admits all.
  Functions pointedTo(clang::QualType type) const;
  /// Whether such code takes the address of a function that another unit defines.
  bool isAddressTaken(const clang::FunctionDecl& undefined) const {
    return undefinedAddresses_.contains(undefined.getCanonicalDecl());
  }
  /// `method`, and the methods that override it.
  Functions overridersOf(const clang::CXXMethodDecl& method) const;
  /// The classes that declare a virtual method, and that objects can be made of.
  llvm::SmallSetVector<const clang::CXXRecordDecl*, 4> concreteClasses() const;
  /// The `__constant__` variables that keep the values of their initialisers: no host code names
  /// them, and no declaration offers them to other units.
  llvm::SmallVector<const clang::VarDecl*> fixedConstants() const;
  bool definesMain() const { return definesMain_; }

 private:
  void addDeclaration(const clang::Decl& declaration);
  void addFunction(const clang::FunctionDecl& function);
  bool holdsLaunchOrClass(const clang::FunctionDecl& function);
  /// `user` is null for the initialiser of a variable outside functions.
  void addUses(Statements pending, const clang::FunctionDecl* user);
  void addUse(const clang::Decl* declaration, const clang::FunctionDecl* user);
  void addCall(const clang::Expr& call, const clang::FunctionDecl* user);
  bool isUsed(const clang::FunctionDecl& function, Functions& asked) const;

  llvm::MapVector<const clang::FunctionDecl*, Kernel> kernels_;
  llvm::MapVector<const clang::FunctionDecl*, Functions> users_;
  llvm::MapVector<const clang::Expr*, const clang::FunctionDecl*> algorithmCalls_;
  llvm::DenseSet<const clang::Decl*> seen_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> holds_;  ///< By the function as written.
  std::vector<std::pair<Functor, const clang::FunctionDecl*>> functors_;  ///< With their makers.
  std::vector<const clang::VarDecl*> initialisers_;
  llvm::DenseSet<const clang::Decl*> namedConstants_;  ///< By host code. Canonical.
  Functions namedByInitialisers_;
  Functions launchHolders_;
  Functions plainDeviceFunctions_;
  Functions addressTaken_;
  Functions virtuals_;
  Functions exported_;  ///< For the device.
  Functions allExported_;
  Functions undefined_;
  Functions undefinedAddresses_;
  bool definesMain_ = false;
};

}  // namespace crl
