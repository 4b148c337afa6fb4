#include "executor/code/assembler.h"

#include <llvm/IR/Instruction.h>

namespace crl::executor {

Slot Assembler::reusable() {
  if (free_.empty()) return permanent();
  const Slot slot = free_.back();
  free_.pop_back();
  return slot;
}

Slot Assembler::constant(std::uint64_t bits, bool isShared) {
  const auto [entry, isNew] = constants_.try_emplace({bits, isShared}, slots_);
  if (isNew) ++slots_;
  if (isNew && !isShared) numbers_[entry->second] = bits;
  return entry->second;
}

std::optional<std::uint64_t> Assembler::constantIn(Slot slot) const {
  const auto found = numbers_.find(slot);
  return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

void Assembler::startInstruction(const llvm::Instruction& origin, bool isPoll) {
  llvm::append_range(free_, std::exchange(scratch_, {}));
  origin_ = &origin;
  isPoll_ = isPoll;
}

void Assembler::apply(Slot to, const Operation& operation, Slot a, Slot b, Slot c) {
  static const auto kinds = [] {
    std::map<decltype(Operation::function), Op> byFunction;
    for (const char* name : {"eq", "ne", "lt", "le", "gt", "ge", "min", "max"})
      byFunction[integerOperation(name, 1).function] = Op::Test;
    for (const char* name : {"div", "rem"})
      byFunction[integerOperation(name, 1).function] = Op::Divide;
    byFunction[integerOperation("add", 1).function] = Op::Add;
    return byFunction;
  }();
  assert(operation.function != nullptr);
  const auto kind = kinds.find(operation.function);
  emit({kind != kinds.end() ? kind->second : Op::Pure, to, a, b, c, 0, operation});
}

Slot Assembler::compute(const Operation& operation, Slot a, Slot b, Slot c) {
  const Slot result = scratch();
  apply(result, operation, a, b, c);
  return result;
}

Slot Assembler::compute(llvm::StringRef name, unsigned bits, Slot a, Slot b, Slot c) {
  return compute(integerOperation(name, bits), a, b, c);
}

Slot Assembler::select(Slot condition, Slot then, Slot otherwise) {
  const Slot result = scratch();
  emit({Op::Select, result, condition, then, otherwise});
  return result;
}

Slot Assembler::special(Op op, unsigned index) {
  const Slot result = scratch();
  emit({.op = op, .result = result, .index = index});
  return result;
}

Slot Assembler::fromShared(Slot address) {
  return compute("add", 64, compute("extend", 32, address), constant(baseOf(kShared)));
}

std::uint32_t Assembler::addSite() {
  program.sites.push_back({origin_, here(), static_cast<bool>(origin_->getDebugLoc())});
  return program.sites.size() - 1;
}

void Assembler::effect(Effect effect, Op op, Slot callee) {
  if (isPoll_ && effect.kind == EffectKind::Load && effect.has(kVolatile)) effect.flags |= kAtomic;
  program.usesClusters |= effect.scope == Scope::Cluster;
  effect.site = addSite();
  emit({.op = op, .a = callee, .index = static_cast<std::uint32_t>(program.effects.size())});
  program.effects.push_back(std::move(effect));
}

Assembler::Label Assembler::newLabel() {
  places_.push_back(Branch::kNever);
  return places_.size() - 1;
}

void Assembler::jump(Label to) { emit({.op = Op::Jump, .b = to}); }

std::uint32_t Assembler::branch(Slot condition, Label then, Label otherwise,
                                std::optional<Label> join) {
  const auto index = static_cast<std::uint32_t>(program.branches.size());
  program.branches.push_back({here(), join.value_or(Branch::kNever)});
  emit({Op::Branch, kSink, condition, then, otherwise, index});
  return index;
}

void Assembler::when(Slot condition, llvm::function_ref<void()> body) {
  const Label start = newLabel();
  const Label end = newLabel();
  branch(condition, start, end, end);
  place(start);
  body();
  place(end);
  emit({Op::Join});
}

Function Assembler::finish() {
  for (Instruction& instruction : llvm::drop_begin(program.code, entry_)) {
    if (instruction.op != Op::Jump && instruction.op != Op::Branch) continue;
    instruction.b = places_[instruction.b];
    if (instruction.op == Op::Jump) continue;
    instruction.c = places_[instruction.c];
    std::uint32_t& join = program.branches[instruction.index].join;
    if (join != Branch::kNever) join = places_[join];
  }
  Function function{.entry = entry_, .slots = slots_};
  for (const auto& [value, slot] : constants_)
    function.constants.push_back({slot, value.first, value.second});
  return function;
}

}  // namespace crl::executor
