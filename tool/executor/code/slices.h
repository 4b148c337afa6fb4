#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

// What a value of the IR is computed from.

namespace llvm {
class Instruction;
class LoopInfo;
class Value;
}  // namespace llvm

namespace crl::executor {

/// Whether `wanted` accepts `value`, or an instruction that it is computed from. It looks through
/// the thread's own variables, but not into the addresses of other loads.
bool flowsFrom(const llvm::Value& value, llvm::function_ref<bool(const llvm::Instruction&)> wanted);
bool flowsFrom(const llvm::Value& value, const llvm::Instruction& source);

/// Whether the value that `store` writes is computed from `source`.
bool storesResultOf(const llvm::Instruction& store, const llvm::Instruction& source);
/// Whether a branch on the result of `source` decides if `instruction` runs.
bool isGuardedBy(const llvm::Instruction& instruction, const llvm::Instruction& source);
/// Whether `load` reads one place again and again, until its loop is content with the value.
bool isPoll(const llvm::Instruction& load, const llvm::LoopInfo& loops);

}  // namespace crl::executor
