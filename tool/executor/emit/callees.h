#pragma once

#include "executor/emit/indirect_calls.h"

namespace clang {
class Sema;
}

namespace crl::executor {

/// What has to be emitted with a kernel.
struct Callees {
  Functions sound;
  Functions withErrors;  ///< Clang must not see their bodies.
  llvm::SetVector<const clang::VarDecl*> variables;
  llvm::MapVector<const clang::Stmt*, Targets> indirect;  ///< By call.
  /// Where those functions start, and the branches that a constant has chosen. Instances of one
  /// template differ in these if they have different code.
  llvm::DenseSet<clang::SourceLocation> parts;
};

/// Instantiates its body if that is still to do. Returns whether it has one without errors.
bool define(clang::FunctionDecl& function, clang::Sema& sema);

/// Instantiates the templates on the way. It leaves out branches that a constant rules out.
Callees calleesOf(const clang::FunctionDecl& kernel, const Census& census, clang::Sema& sema);

/// While it lives, Clang reports nothing: an error in code that only the executor asks for is no
/// error of the user's build.
class Silence {
 public:
  explicit Silence(clang::DiagnosticsEngine& diagnostics)
      : diagnostics_(diagnostics), wasSilent_(diagnostics.getSuppressAllDiagnostics()) {
    diagnostics.setSuppressAllDiagnostics(true);
  }
  Silence(const Silence&) = delete;
  ~Silence() { diagnostics_.setSuppressAllDiagnostics(wasSilent_); }

 private:
  clang::DiagnosticsEngine& diagnostics_;
  bool wasSilent_;
};

}  // namespace crl::executor
