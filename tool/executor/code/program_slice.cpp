#include "executor/code/program_slice.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace crl::executor {
namespace {

/// A slice with more of the instructions saves less than it costs when both have to run.
constexpr std::size_t kLargestSlicePercent = 85;

bool isPlainAccess(const Effect& effect) {
  using enum EffectKind;
  return llvm::is_contained({Load, Store, Copy, Fill, Touch, AsyncCopy}, effect.kind) &&
         !effect.has(kAtomic | kVolatile);
}

/// These order nothing, so only their results matter.
bool onlyComputes(const Effect& effect) {
  using enum EffectKind;
  return llvm::is_contained({Shuffle, Ballot, Match, Reduce, Clock}, effect.kind);
}

/// These only keep count. They stay wherever the code around them does.
bool isBookkeeping(const Instruction& instruction, const Program& program) {
  if (instruction.op == Op::Effect)
    return program.effects[instruction.index].kind == EffectKind::Return;
  return llvm::is_contained({Op::Leave, Op::Join, Op::Iterate}, instruction.op);
}

/// These have faults of their own, or results that depend on how far each lane has come.
bool needsWholeProgram(const Effect& effect) {
  using enum EffectKind;
  return llvm::is_contained({ActiveMask, MbarrierInit, MbarrierArrive, MbarrierWait}, effect.kind);
}

/// Finds the instructions that others need: a backward analysis of strongly live registers, along
/// with the memory whose contents matter and the branches that decide what runs.
class Dependences {
 public:
  /// `isNeeded` starts with the instructions that matter for their own sake.
  Dependences(const Program& program, llvm::ArrayRef<MemoryUse> uses, llvm::BitVector isNeeded,
              MemorySet contested = {})
      : isNeeded(std::move(isNeeded)),
        hasValues(program.effects.size()),
        live(program.functions.front().slots),
        program_(program),
        uses_(uses),
        contested_(contested),
        visits_(program.code.size()) {
    for (const Instruction& instruction : program.code) {
      if (instruction.op == Op::Jump || instruction.op == Op::Branch) liveAt_[instruction.b] = live;
      if (instruction.op == Op::Branch) liveAt_[instruction.c] = live;
    }
    while (std::exchange(hasGrown_, false)) {
      for (std::uint32_t at = program.code.size(); at-- > 0;) step(at);
    }
  }

  llvm::BitVector isNeeded;
  llvm::BitVector hasValues;  ///< By effect: what it stores is computed too.
  llvm::BitVector live;  ///< The registers whose values matter. In the end, those at the start.

 private:
  void step(std::uint32_t at) {
    const Instruction& instruction = program_.code[at];
    switch (instruction.op) {
      case Op::Jump:
        live = liveAt_[instruction.b];
        break;
      case Op::Branch:
        (live = liveAt_[instruction.b]) |= liveAt_[instruction.c];
        if (need(at, isNeeded[at] || decidesNeededCode(instruction))) live.set(instruction.a);
        break;
      case Op::Leave:
        live.reset();
        break;
      case Op::Iterate:
        live.set(instruction.result);
        break;
      case Op::Join:
      case Op::Reach:
        break;
      case Op::Effect:
        stepOver(at, instruction.index);
        break;
      case Op::ThreadRegister:
      case Op::BlockRegister:
        need(at, define(instruction.result));
        break;
      default:
        // An operand that is not used is the register that holds 0.
        if (need(at, define(instruction.result)))
          live.set(instruction.a).set(instruction.b).set(instruction.c);
    }
    if (const auto target = liveAt_.find(at); target != liveAt_.end() && target->second != live) {
      target->second = live;
      hasGrown_ = true;
    }
  }

  void stepOver(std::uint32_t at, std::uint32_t index) {
    const Effect& effect = program_.effects[index];
    const MemoryUse& use = uses_[index];
    const bool loads = effect.kind == EffectKind::Load;
    bool valuesMatter = (use.writes & contents_).any();
    for (const Slot slot : effect.out) valuesMatter |= define(slot);
    for (const Part& part : effect.parts) valuesMatter |= loads && define(part.slot);
    if (!need(at, valuesMatter)) return;
    for (const Slot slot : effect.in) live.set(slot);
    // A placeholder cannot stand in for a copy that is a read of others' memory as well.
    const bool isBothWays =
        (use.reads & memoryOfAllThreads()).any() && (use.writes & contested_).any();
    if (!valuesMatter && isPlainAccess(effect) && !isBothWays) return;
    hasValues.set(index);
    hasGrown_ |= (use.reads & ~contents_).any();
    contents_ |= use.reads;
    for (const Part& part : effect.parts) {
      if (!loads) live.set(part.slot);
    }
  }

  /// Returns whether the value that is put there matters.
  bool define(Slot slot) {
    const bool matters = live[slot];
    live.reset(slot);
    return matters;
  }

  /// Returns whether the instruction is needed now.
  bool need(std::uint32_t at, bool matters) {
    if (matters && !isNeeded[at]) isNeeded[at] = hasGrown_ = true;
    return isNeeded[at];
  }

  bool decidesNeededCode(const Instruction& branch) {
    const std::uint32_t join = program_.branches[branch.index].join;
    if (join == Branch::kNever) return true;
    ++visit_;
    for (llvm::SmallVector<std::uint32_t> open{branch.b, branch.c}; !open.empty();) {
      const std::uint32_t at = open.pop_back_val();
      if (at == join || std::exchange(visits_[at], visit_) == visit_) continue;
      const Instruction& instruction = program_.code[at];
      if (isNeeded[at] || instruction.op == Op::Leave) return true;
      if (instruction.op == Op::Branch) open.push_back(instruction.c);
      const bool jumps = instruction.op == Op::Jump || instruction.op == Op::Branch;
      open.push_back(jumps ? instruction.b : at + 1);
    }
    return false;
  }

  const Program& program_;
  llvm::ArrayRef<MemoryUse> uses_;
  MemorySet contested_;
  llvm::DenseMap<std::uint32_t, llvm::BitVector> liveAt_;  ///< For the targets of jumps.
  MemorySet contents_;                                     ///< Where the stored values matter.
  std::vector<std::uint32_t> visits_;
  std::uint32_t visit_ = 0;
  bool hasGrown_ = true;
};

/// Where the `stores` may go.
MemorySet contestedBy(const std::vector<bool>& stores, const Program& program,
                      llvm::ArrayRef<MemoryUse> uses) {
  MemorySet contested;
  for (const auto [effect, use] : llvm::zip_equal(program.effects, uses)) {
    if (stores[effect.site]) contested |= use.writes & memoryOfAllThreads();
  }
  return contested;
}

llvm::BitVector criterionOf(const Program& program, llvm::ArrayRef<MemoryUse> uses,
                            MemorySet contested, const std::vector<bool>& goals) {
  llvm::BitVector matters(program.code.size());
  for (const auto [at, instruction] : llvm::enumerate(program.code)) {
    if (instruction.op == Op::Reach) matters[at] = goals[instruction.index];
    if (instruction.op != Op::Effect || isBookkeeping(instruction, program)) continue;
    const Effect& effect = program.effects[instruction.index];
    const MemoryUse& use = uses[instruction.index];
    matters[at] = goals[effect.site] || ((use.reads | use.writes) & contested).any() ||
                  !(isPlainAccess(effect) || onlyComputes(effect));
  }
  return matters;
}

/// Each instruction that is not needed becomes a jump to the next one that does anything.
void skipTheRest(Program& slice, const llvm::BitVector& isNeeded) {
  std::vector<Instruction>& code = slice.code;
  for (std::uint32_t at = code.size(); at-- > 0;) {
    Instruction& instruction = code[at];
    if (isNeeded[at] || isBookkeeping(instruction, slice)) continue;
    std::uint32_t next = instruction.op == Op::Jump ? instruction.b : at + 1;
    if (instruction.op == Op::Branch) next = slice.branches[instruction.index].join;
    if (next > at && code[next].op == Op::Jump) next = code[next].b;
    instruction = {.op = Op::Jump, .b = next};
  }
}

/// So that no race looks harmless because two values that were left out happen to be equal.
void storePlaceholders(const llvm::BitVector& hasValues, llvm::ArrayRef<MemoryUse> uses,
                       MemorySet contested, Program& slice) {
  const Slot placeholder = slice.functions.front().slots++;
  slice.code.push_back({Op::Vague, placeholder});
  for (const auto [index, effect, use] : llvm::enumerate(slice.effects, uses)) {
    if (hasValues[index] || (use.writes & contested).none()) continue;
    for (Part& part : effect.parts) part.slot = placeholder;
    if (effect.kind != EffectKind::Copy) continue;
    effect.kind = EffectKind::Touch;
    effect.in.erase(effect.in.begin() + 1);
    effect.flags |= kWrites;
  }
}

/// The search takes a size that bounds nothing for a stride, and makes it huge. So the slice starts
/// by testing each argument that any test of the whole program depends on.
void testBounds(const Program& program, llvm::ArrayRef<MemoryUse> uses, Program& slice) {
  llvm::BitVector isTest(program.code.size());
  for (const auto [at, instruction] : llvm::enumerate(program.code))
    isTest[at] = instruction.op == Op::Test || instruction.op == Op::Divide;
  const Dependences ofTests(program, uses, std::move(isTest));
  const Function& kernel = program.functions.front();
  const auto test = [&](Slot slot) {
    slice.code.push_back({Op::Test, kSink, slot, kZero, kZero, 0, integerOperation("eq", 64)});
  };
  for (const auto [slots, size] : llvm::zip_equal(kernel.parameters, kernel.structureSizes)) {
    for (const Slot slot : slots) {
      if (size == 0 && ofTests.live[slot]) test(slot);
    }
  }
  std::set<std::pair<unsigned, std::int64_t>> tested;
  for (const unsigned at : ofTests.isNeeded.set_bits()) {
    const std::uint32_t index = program.code[at].index;
    if (program.code[at].op != Op::Effect || !uses[index].argument ||
        !tested.insert(*uses[index].argument).second)
      continue;
    const auto [argument, offset] = *uses[index].argument;
    Effect load = program.effects[index];
    load.in = kernel.parameters[argument];
    load.size += offset;
    for (Part& part : load.parts) part.offset += offset;
    slice.code.push_back({.op = Op::Effect, .index = std::uint32_t(slice.effects.size())});
    for (const Part& part : load.parts) test(part.slot);
    slice.effects.push_back(std::move(load));
  }
}

}  // namespace

std::optional<Program> sliceOf(const Program& program, const std::vector<bool>& stores,
                               const std::vector<bool>& goals,
                               llvm::ArrayRef<BufferNumbers> buffers) {
  const auto isCall = [](const Instruction& instruction) { return instruction.op == Op::Call; };
  if (program.functions.size() > 1 || llvm::any_of(program.code, isCall) || program.usesClusters ||
      program.usesProxies || llvm::any_of(program.effects, needsWholeProgram))
    return std::nullopt;
  const std::vector<MemoryUse> uses = memoryUsesOf(program, buffers);
  const MemorySet contested = contestedBy(stores, program, uses);
  const Dependences needs(program, uses, criterionOf(program, uses, contested, goals), contested);
  const std::size_t working = llvm::count_if(program.code, [](const Instruction& instruction) {
    return instruction.op != Op::Jump && instruction.op != Op::Join;
  });
  if (needs.isNeeded.count() * 100 > working * kLargestSlicePercent) return std::nullopt;
  Program slice = program;
  skipTheRest(slice, needs.isNeeded);
  // What it does first goes at the end, so that no instruction moves.
  const std::uint32_t start = std::exchange(slice.functions.front().entry, slice.code.size());
  storePlaceholders(needs.hasValues, uses, contested, slice);
  testBounds(program, uses, slice);
  slice.code.push_back({.op = Op::Jump, .b = start});
  return slice;
}

}  // namespace crl::executor
