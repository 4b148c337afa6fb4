#include "frontend/census/launchers.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace crl {

using clang::FunctionDecl;

namespace {

bool isDeclaredInHeader(const FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  return llvm::any_of(function.redecls(), [&](const FunctionDecl* declaration) {
    return declaration != &function && !sources.isInMainFile(declaration->getLocation());
  });
}

}  // namespace

Launchers::Launchers(const Census& census) : census_(census) {
  for (const FunctionDecl* function : census.launchHolders()) add(function);
  for (const Kernel& kernel : census.kernels()) {
    for (const FunctionDecl* instance : kernel.instances) {
      for (const FunctionDecl* user : census.usersOf(*instance)) add(user);
    }
  }
}

Launchers::Launchers(const Census& census, const Functions& foreign) : census_(census) {
  for (const FunctionDecl* function : foreign) {
    for (const FunctionDecl* user : census.usersOf(*function)) add(user);
  }
}

void Launchers::add(const FunctionDecl* function) {
  if (!launchers_.insert(function)) return;
  for (const FunctionDecl* user : census_.usersOf(*function)) add(user);
}

bool Launchers::contains(const FunctionDecl& function) const {
  return launchers_.contains(function.getDefinition());
}

bool Launchers::isEntryPoint(const FunctionDecl& function) const {
  const auto users = census_.usersOf(function);
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  // The arguments of a recursive or a virtual call are not followed, nor those of calls on the
  // device.
  return (users.empty() && !census_.isNamedByInitialiser(function)) ||
         llvm::is_contained(users, &function) || runsOnDevice(function) ||
         (method != nullptr && method->isVirtual());
}

Functions Launchers::entryPoints() const {
  Functions entries;
  for (const FunctionDecl* function : launchers_) {
    if (isEntryPoint(*function)) entries.insert(function);
  }
  return entries;
}

Functions Launchers::openEntryPoints() const {
  Functions entries;
  for (const FunctionDecl* function : launchers_) {
    // The file with `main` is the top of its program, and offers only what a header declares.
    if (!isEntryPoint(*function) && isExported(*function) &&
        (!census_.definesMain() || isDeclaredInHeader(*function)))
      entries.insert(function);
  }
  return entries;
}

}  // namespace crl
