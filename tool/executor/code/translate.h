#pragma once

#include "executor/code/program.h"

namespace llvm {
class Function;
}

namespace crl::executor {

// The functions that stand for the marks in a kernel's IR.
inline constexpr llvm::StringLiteral kReachMark = "crl.reach";
inline constexpr llvm::StringLiteral kReturnMark = "crl.return";
inline constexpr llvm::StringLiteral kTrapMark = "crl.trap.if";
inline constexpr llvm::StringLiteral kVagueMark = "crl.vague";  ///< Returns a placeholder, 0.

/// What it does not know becomes an instruction that ends a run, so it never fails. The program
/// points into the kernel's module.
Program translate(llvm::Function& kernel);

}  // namespace crl::executor
