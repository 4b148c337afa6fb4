#pragma once

#include "frontend/thread/symbolic_thread.h"

namespace crl {

/// How a launch of `kernel` finds the buffers that its `arguments` lead to, and the variables of
/// the device. It then counts as having had them. `changed` are the globals that it may write.
std::vector<BufferStart> startLaunch(SymbolicThread& host, const clang::FunctionDecl& kernel,
                                     llvm::ArrayRef<Value> arguments,
                                     llvm::ArrayRef<const clang::VarDecl*> changed);

}  // namespace crl
