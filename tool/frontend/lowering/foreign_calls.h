#pragma once

#include "frontend/interpreter/launch.h"
#include "frontend/thread/symbolic_thread.h"
#include "model/unit_summary.h"

// Carries calls from the host's run in one unit to that in another.

namespace crl {

/// `call` holds the callee and the values that it gets; `own` are the arguments that the run began
/// with. The memory of `host` must be as it is at the call.
ForeignCall exportCall(SymbolicThread& host, const Launch& call, llvm::ArrayRef<Value> own);

/// The arguments of the last of `chain`, in which each call is made by the callee of the one
/// before. Narrows the path of `host`, and fills the structures that they point to.
std::vector<Value> importCall(SymbolicThread& host, llvm::ArrayRef<const ForeignCall*> chain);

/// The ways in which `calls` lead to a function. An empty chain is a use that was not followed.
std::vector<std::vector<const ForeignCall*>> chainsTo(const std::string& signature,
                                                      llvm::ArrayRef<ForeignCall> calls);

}  // namespace crl
