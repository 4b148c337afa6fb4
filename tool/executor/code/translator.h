#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

#include "executor/code/assembler.h"
#include "executor/code/symbols.h"

namespace crl::executor {

/// Turns one function of the IR into code.
class Translator {
 public:
  Translator(llvm::Function& function, Symbols& symbols, Program& program);

  Function run();

 private:
  using Label = Assembler::Label;

  // translate.cpp: registers and control flow
  Slots slotsOf(const llvm::Value* value);
  Slot slotOf(const llvm::Value* value) { return slotsOf(value).front(); }
  Leaves leaves(const llvm::Value* value) const { return leavesOf(value->getType(), layout_); }
  void translateBlock(const llvm::BasicBlock& block);
  void translateTerminator(const llvm::Instruction& terminator);
  void takeEdge(const llvm::BasicBlock& from, const llvm::BasicBlock& to);
  Label labelOf(const llvm::BasicBlock* block);

  // translate_values.cpp
  /// Returns false if it does not know the instruction.
  bool translateValue(const llvm::Instruction& instruction, const Slots& out);
  bool translateArithmetic(const llvm::Instruction& instruction, const Slots& out);
  bool translateCast(const llvm::CastInst& cast, const Slots& out);
  bool translateElements(const llvm::Instruction& instruction, const Slots& out);
  bool translateAccess(const llvm::Instruction& instruction, const Slots& out);
  void translateAddress(const llvm::GetElementPtrInst& address, Slot out);
  void repack(const llvm::Value* from, const llvm::Value* to, const Slots& out, int shift);
  /// Applies `operation` to each element of the first operands of `user`.
  bool applyToEach(const Operation& operation, const llvm::User& user, unsigned operands,
                   const Slots& out);

  // translate_calls.cpp
  void translateCall(const llvm::CallBase& call, const Slots& out);
  void translateAsm(const llvm::CallBase& call, const Slots& out);
  bool translateIntrinsic(const llvm::CallBase& call, const Slots& out);
  bool translateOverflow(const llvm::CallBase& call, const Slots& out);
  void clearHighBits(const llvm::CallBase& call, const Slots& out);

  llvm::Function& function_;
  const llvm::DataLayout& layout_;
  Symbols& symbols_;
  Assembler code_;
  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree postDominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const llvm::Value*, Slots> slots_;
  llvm::DenseMap<const llvm::BasicBlock*, Label> labels_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;
  struct CountedLoop {
    std::uint32_t index;
    Slot trips;
  };
  llvm::DenseMap<const llvm::Loop*, CountedLoop> countedLoops_;
};

/// None for a type that is not a floating-point number of the GPU's.
std::optional<Format> formatOf(const llvm::Type* type);

}  // namespace crl::executor
