#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace crl {

/// `[%operand + offset]`. The operand is missing where the address is anything else.
struct PtxAddress {
  std::optional<unsigned> operand;
  std::int64_t offset = 0;
};

/// One instruction of an `asm` statement. It points into the statement's text.
struct PtxInstruction {
  llvm::StringRef predicate;                     ///< What follows the `@`, such as `!p`; or empty.
  llvm::SmallVector<llvm::StringRef, 6> opcode;  ///< Its parts between dots; never empty.
  llvm::SmallVector<llvm::StringRef, 4> operands;
  llvm::SmallVector<PtxAddress, 2> addresses;

  bool has(llvm::StringRef modifier) const { return llvm::is_contained(opcode, modifier); }
  /// The bytes that it moves, going by its type and vector modifiers.
  std::int64_t width() const;
  std::int64_t vectorLength() const;
};

/// Takes any text. Directives, labels, braces and comments are left out.
std::vector<PtxInstruction> parsePtx(llvm::StringRef text);

/// The number of `%3`.
std::optional<unsigned> ptxOperandNumber(llvm::StringRef operand);

}  // namespace crl
