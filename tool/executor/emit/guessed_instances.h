#pragma once

#include "frontend/census/code.h"

namespace clang {
class Sema;
}

namespace crl::executor {

/// Offers instances of a kernel's template with plausible arguments that Clang accepts, until `use`
/// has taken two.
void guessInstances(const clang::FunctionDecl& written, clang::Sema& sema,
                    llvm::function_ref<bool(const clang::FunctionDecl&)> use);

}  // namespace crl::executor
