#pragma once

#include <clang/AST/Expr.h>

#include "model/kernel_model.h"

namespace crl {

/// Tells `site` which of its last `calls` only access what they are given, so that a finding can
/// stand on the line that chooses the address. The calls lead from `kernel` down to the site.
void countAccessorCalls(const clang::FunctionDecl& kernel, llvm::ArrayRef<const clang::Expr*> calls,
                        Site& site);

}  // namespace crl
