#pragma once

// A call through a pointer that the kernel has not made itself: a virtual call on an object in
// invented memory, or a function pointer from the host. Each run picks one of the unit's own
// candidates for it.

#include <llvm/IR/InstrTypes.h>

#include "frontend/census/census.h"

namespace crl::executor {

using Targets = llvm::SmallVector<const clang::FunctionDecl*, 2>;

/// The device functions that `call`, in `caller`, may lead to. For a virtual call there is one for
/// each class, so that all methods of an object agree on its class. Empty for a direct call.
Targets targetsOf(const clang::CallExpr& call, const clang::FunctionDecl& caller,
                  const Census& census);

/// Makes `call` run one of `targets` wherever its pointer leads to no code. Invented memory chooses
/// which. A race that depends on a choice is no finding, since the program may never make it.
void chooseAmong(llvm::ArrayRef<llvm::Function*> targets, llvm::CallBase& call, bool isVirtual);

}  // namespace crl::executor
