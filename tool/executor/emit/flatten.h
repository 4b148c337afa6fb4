#pragma once

namespace llvm {
class Function;
}

namespace crl::executor {

/// Inlines a kernel's calls and keeps its variables in registers, so that it runs many times
/// faster. No pass moves, merges or adds an access to shared or global memory, and none removes one
/// but a read whose value is never used.
void flatten(llvm::Function& kernel);

}  // namespace crl::executor
