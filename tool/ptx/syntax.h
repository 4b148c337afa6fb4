#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace crl {

/// `[base + offset]`. The base is empty where the address is anything else.
struct PtxAddress {
  llvm::StringRef base;
  std::int64_t offset = 0;
};

/// One instruction of an `asm` statement. It points into the statement's text.
struct PtxInstruction {
  llvm::SmallVector<llvm::StringRef, 1> labels;  ///< Those that lead here.
  llvm::StringRef predicate;                     ///< What follows the `@`, such as `!p`; or empty.
  llvm::SmallVector<llvm::StringRef, 6> opcode;  ///< Its parts between dots; never empty.
  llvm::SmallVector<llvm::StringRef, 4> operands;
  llvm::SmallVector<PtxAddress, 2> addresses;

  bool has(llvm::StringRef modifier) const { return llvm::is_contained(opcode, modifier); }
  /// The bytes that it moves, going by its type and vector modifiers.
  std::int64_t width() const;
  std::int64_t vectorLength() const;
  /// The registers that it writes, if it is of a kind that writes its first operand.
  llvm::SmallVector<llvm::StringRef, 4> results() const;
};

/// Takes any text. Directives, braces and comments are left out.
std::vector<PtxInstruction> parsePtx(llvm::StringRef text);

/// The names in `a`, `{a, b}` or `a|b`.
llvm::SmallVector<llvm::StringRef, 4> ptxRegisters(llvm::StringRef operand);

std::optional<std::int64_t> ptxInteger(llvm::StringRef operand);

/// The number of `%3`.
std::optional<unsigned> ptxOperandNumber(llvm::StringRef operand);

}  // namespace crl
