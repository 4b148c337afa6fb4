#pragma once

#include <llvm/ADT/StringMap.h>

#include "frontend/thread/symbolic_thread.h"
#include "ptx/syntax.h"

namespace crl {

/// One run of one `asm` statement. Its operands and the registers that it declares are followed
/// from instruction to instruction.
class PtxRun {
 public:
  PtxRun(SymbolicThread& thread, const clang::GCCAsmStmt& statement,
         llvm::ArrayRef<Operand> operands);

  void execute();

 private:
  using Instruction = const PtxInstruction&;
  static constexpr const char* kNotModelled = "inline PTX that is not modelled";

  // ptx.cpp: control flow and registers.
  void step(Instruction instruction);
  void enterLoop(llvm::ArrayRef<PtxInstruction> rest, llvm::StringRef label);
  void branch(Instruction instruction, Term taken);
  void unmodelled(Instruction instruction);
  StepKey key(unsigned part) const;
  Term unknown(llvm::StringRef name) const;
  Term valueOf(llvm::StringRef text);
  /// The value of an operand; an unknown one if it is not there.
  Term operand(Instruction instruction, std::size_t index);
  /// The bytes of a register, or of a list in braces.
  Value bytesOf(llvm::StringRef text, std::int64_t width);
  void assign(llvm::StringRef name, Term value);
  /// Gives the instruction's first operand these bytes, or each of its registers a value.
  void giveBytes(Instruction instruction, const Value& value, std::int64_t width);
  void giveEach(Instruction instruction, llvm::function_ref<Term(unsigned)> value);
  /// Values that, like the contents of memory, may be anything.
  void giveData(Instruction instruction);
  void giveUnknown(Instruction instruction);

  // Each of these returns whether the instruction is of its kind.
  bool compute(Instruction instruction);      // ptx_registers.cpp
  bool exchange(Instruction instruction);     // ptx_registers.cpp
  bool access(Instruction instruction);       // ptx_memory.cpp
  bool synchronise(Instruction instruction);  // ptx_sync.cpp

  // ptx_registers.cpp
  Term integerResult(Instruction instruction);
  Term comparison(Instruction instruction);

  // ptx_memory.cpp
  Operand placeAt(const PtxAddress& address);
  AccessRequest at(const PtxAddress& address, std::int64_t width);
  void touch(const PtxAddress& address, bool writes, Completion completion);
  void loadOrStore(Instruction instruction);
  void moveMatrices(Instruction instruction);
  void copy(Instruction instruction);
  void copyInBulk(Instruction instruction);
  void readThroughDescriptors(Instruction instruction);

  // ptx_sync.cpp
  void barrier(Instruction instruction);
  void mbarrier(Instruction instruction);
  static Scope scopeOf(Instruction instruction, Scope otherwise);

  SymbolicThread& thread_;
  const clang::GCCAsmStmt& statement_;
  llvm::ArrayRef<Operand> operands_;
  llvm::StringMap<Term> registers_;  ///< An operand goes by its number, as `%0`.
  llvm::StringMap<Term> jumps_;      ///< By label, the condition of the jumps forward to it.
  llvm::SmallVector<llvm::StringRef, 2> passedLabels_;
  Term reached_;     ///< The condition under which no branch has skipped the present instruction.
  Term runs_;        ///< That, and its predicate.
  Term loopsEnded_;  ///< What the ends of the loops so far have shown.
  unsigned ordinal_ = 0;
};

}  // namespace crl
