#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>

#include "executor/code/program.h"

namespace crl::executor {

/// Appends the code of one function to a program.
class Assembler {
 public:
  using Label = std::uint32_t;

  explicit Assembler(Program& program) : program(program), entry_(here()) {}

  Slot permanent() { return slots_++; }
  /// May have held another value, and goes back with `release`.
  Slot reusable();
  void release(Slot slot) { free_.push_back(slot); }
  /// Lasts until the next `startInstruction`.
  Slot scratch() { return scratch_.emplace_back(reusable()); }
  Slot constant(std::uint64_t bits, bool isShared = false);
  std::optional<std::uint64_t> constantIn(Slot slot) const;

  void startInstruction(const llvm::Instruction& origin, bool isPoll);
  void emit(const Instruction& instruction) { program.code.push_back(instruction); }
  void move(Slot to, Slot from) { emit({Op::Move, to, from}); }
  void apply(Slot to, const Operation& operation, Slot a, Slot b = kZero, Slot c = kZero);
  Slot compute(const Operation& operation, Slot a, Slot b = kZero, Slot c = kZero);
  /// An unsigned operation, into a scratch register.
  Slot compute(llvm::StringRef name, unsigned bits, Slot a, Slot b = kZero, Slot c = kZero);
  Slot select(Slot condition, Slot then, Slot otherwise);
  Slot special(Op op, unsigned index);
  void vague(Slot to, std::uint64_t bits = 0) { emit({Op::Vague, to, constant(bits)}); }
  /// The generic address of a 32-bit shared one.
  Slot fromShared(Slot address);
  void effect(Effect effect, Op op = Op::Effect, Slot callee = kZero);
  void unknown(std::string what) { effect({.kind = EffectKind::Unknown, .name = std::move(what)}); }
  std::uint32_t addSite();

  Label newLabel();
  void place(Label label) { places_[label] = here(); }
  void jump(Label to);
  /// Returns its index among the branches.
  std::uint32_t branch(Slot condition, Label then, Label otherwise, std::optional<Label> join);
  /// Runs what `body` emits only if `condition` holds.
  void when(Slot condition, llvm::function_ref<void()> body);

  /// Resolves the labels.
  Function finish();

  Program& program;
  llvm::StringMap<Slot> ptxRegisters;  ///< One statement may declare them for the next.

 private:
  std::uint32_t here() const { return program.code.size(); }

  std::uint32_t entry_;
  Slot slots_ = kSink + 1;
  std::vector<Slot> free_;
  std::vector<Slot> scratch_;
  std::map<std::pair<std::uint64_t, bool>, Slot> constants_{{{0, false}, kZero}};
  std::map<Slot, std::uint64_t> numbers_{{kZero, 0}};
  std::vector<std::uint32_t> places_;
  const llvm::Instruction* origin_ = nullptr;
  bool isPoll_ = false;
};

}  // namespace crl::executor
