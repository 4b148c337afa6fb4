#pragma once

#include "executor/code/assembler.h"

// The functions that have no body: NVVM's intrinsics, libdevice, and those built into nvcc.

namespace llvm {
class CallBase;
}

namespace crl::executor {

struct BuiltinCall {
  llvm::StringRef name;
  const llvm::CallBase& call;
  Slots in;  ///< The leaves of all arguments.
  Slots out;
};

/// Returns false, and emits nothing, if it does not know the function.
bool compileBuiltin(const BuiltinCall& call, Assembler& code);

// Its parts, which take the name without its prefix.
bool compileNvvmIntrinsic(const BuiltinCall& call, Assembler& code);
bool compileLibdevice(const BuiltinCall& call, Assembler& code);
/// The operands of `ptx` are the call's results, and then its arguments.
bool compileAs(const llvm::Twine& ptx, const BuiltinCall& call, Assembler& code);
/// Gives stand-ins as the results of a function that touches no memory.
bool compileAsVague(const BuiltinCall& call, Assembler& code);

}  // namespace crl::executor
