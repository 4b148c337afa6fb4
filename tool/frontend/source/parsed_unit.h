#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace clang {
class ASTContext;
class FunctionDecl;
class Sema;
class VarDecl;
}  // namespace clang

namespace crl {

/// The device pass of one translation unit. The AST may hold errors. Of the functions in system
/// headers only the constexpr ones, and those with a deduced return type, need their bodies.
struct ParsedUnit {
  clang::ASTContext& context;
  /// Set where the parser leaves the templates of device functions to be instantiated on demand.
  llvm::function_ref<void(const clang::FunctionDecl&)> instantiate;
  /// Set where the parser knows whether errors in host code may have dropped a kernel's launch.
  llvm::function_ref<bool(llvm::StringRef kernel)> mayHaveLostLaunches;
  /// Set where only some kernels are to be reported. It is asked about each as it is written.
  llvm::function_ref<bool(const clang::FunctionDecl& kernel)> isWanted;

  /// The same unit as the host compiler reads it, where that makes a difference to the launches.
  const ParsedUnit* hostPass = nullptr;
  /// Set with `hostPass`: what an instance of a kernel is in there, or null.
  llvm::function_ref<const clang::FunctionDecl*(const clang::FunctionDecl&)> onHost;

  /// Of this pass. Without it no code can be emitted, so the executor does not run.
  clang::Sema* sema = nullptr;
  /// The definitions of variables that are not `const`, but that nothing changes.
  llvm::ArrayRef<const clang::VarDecl*> fixedVariables;
};

}  // namespace crl
