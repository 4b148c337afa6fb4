#pragma once

#include "executor/code/assembler.h"
#include "ptx/syntax.h"

namespace crl::executor {

/// `operands` are the registers of `%0`, `%1` and so on.
void compilePtx(llvm::StringRef text, llvm::ArrayRef<Slot> operands, Assembler& code);

/// A type of PTX, such as `.s32` or `.f16x2`.
struct PtxType {
  unsigned bits = 0;  ///< Of all lanes. 0 for no type, or one that is not known.
  bool isSigned = false;
  std::optional<Format> format;
  unsigned lanes = 1;
};

/// Compiles one statement. Each method for a family returns false if it does not know the
/// present instruction.
class PtxCompiler {
 public:
  PtxCompiler(llvm::StringRef text, llvm::ArrayRef<Slot> operands, Assembler& code)
      : text_(text), operands_(operands), code_(code) {}

  void run();

 private:
  // ptx_compiler.cpp
  void compile();
  llvm::StringRef family() const { return now_->opcode[0]; }
  bool has(llvm::StringRef modifier) const { return now_->has(modifier); }
  std::size_t operandCount() const { return now_->operands.size(); }
  /// Empty if there is no such operand.
  llvm::StringRef operand(std::size_t index) const;
  /// The instruction's last type, or the one before that.
  PtxType type(unsigned fromEnd = 0) const;
  /// An operand that cannot be read sets `unreadable_`.
  Slot source(llvm::StringRef text);
  Slot source(std::size_t index) { return source(operand(index)); }
  Slot sourceOr(std::size_t index, std::uint64_t otherwise);
  std::optional<Slot> specialRegister(llvm::StringRef name);
  Slot target(llvm::StringRef name);
  /// The registers of the first operand, made up to `count` with ones that nothing reads.
  Slots targets(std::size_t count = 1);
  /// As a generic address.
  Slot address(std::size_t index, bool isShared);
  Slot address(std::size_t index) { return address(index, isShared()); }
  bool isShared() const;
  Scope scope(Scope otherwise) const;
  unsigned ordering() const;
  bool give(Slot value);
  bool giveVague();
  bool add(Effect effect);

  // ptx_arithmetic.cpp
  bool compileArithmetic();
  bool compileMove();
  bool compileConversion();
  bool compileComparison();
  bool compileFloat();
  bool compileProduct();
  bool compileWithCarry(Slot a, Slot b);
  bool compileBits();
  bool compileSpaces();

  // ptx_memory.cpp
  bool compileMemory();
  bool compileAccess();
  bool compileAtomic();
  bool compileMatrixRows();
  bool compileMatrixTile();
  bool compileTextureFetch();
  bool compileFence();
  void addParts(Effect& effect, llvm::ArrayRef<Slot> slots) const;
  void touchTogether(unsigned lanes, Slot address, std::int64_t bytes, bool writes);

  // ptx_sync.cpp
  bool compileSync();
  bool compileBarrier();
  bool compileWarpCollective();
  bool compileMbarrier();

  // ptx_async.cpp
  bool compileAsync();
  bool compileCopy();
  bool compileBulkCopy();
  bool compileWgmma();
  bool compileTcgen05();

  llvm::StringRef text_;
  llvm::ArrayRef<Slot> operands_;
  Assembler& code_;
  const PtxInstruction* now_ = nullptr;
  llvm::StringRef unreadable_;
};

}  // namespace crl::executor
