#include "executor/code/translate.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>

#include "executor/code/slices.h"
#include "executor/code/translator.h"

namespace crl::executor {
namespace {

/// An array that is passed by value takes a move for each element in each step that builds it.
constexpr std::uint32_t kLongestProgram = 2'000'000;

bool staysInBlock(const llvm::Value& value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  return instruction != nullptr && !llvm::isa<llvm::PHINode>(value) &&
         llvm::all_of(value.users(), [&](const llvm::User* user) {
           return !llvm::isa<llvm::PHINode>(user) &&
                  llvm::cast<llvm::Instruction>(user)->getParent() == instruction->getParent();
         });
}

bool mayAffectOthers(const llvm::Instruction& instruction) {
  if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
    return !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
  return instruction.mayHaveSideEffects();
}

bool mayBeVolatileLoad(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile();
  const auto* ptx = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
  return ptx != nullptr && ptx->getAsmString().contains("ld.");
}

}  // namespace

Translator::Translator(llvm::Function& function, Symbols& symbols, Program& program)
    : function_(function),
      layout_(function.getDataLayout()),
      symbols_(symbols),
      code_(program),
      dominators_(function),
      postDominators_(function),
      loops_(dominators_) {}

Slots Translator::slotsOf(const llvm::Value* value) {
  if (const auto known = slots_.find(value); known != slots_.end()) return known->second;
  Slots slots;
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (llvm::SmallVector<std::uint64_t> bits;
      constant != nullptr && symbols_.evaluate(*constant, bits)) {
    for (const std::uint64_t word : bits)
      slots.push_back(
          code_.constant(word, value->getType()->isPointerTy() && regionOf(word) == kShared));
    return slots_[value] = slots;
  }
  const bool isBrief = staysInBlock(*value);
  for ([[maybe_unused]] const Leaf& leaf : leaves(value)) {
    if (constant != nullptr) {
      slots.push_back(code_.scratch());
    } else {
      slots.push_back(isBrief ? code_.reusable() : code_.permanent());
    }
  }
  if (constant == nullptr) return slots_[value] = slots;
  const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(constant);
  const llvm::unique_value steps(expression != nullptr ? expression->getAsInstruction() : nullptr);
  if (!steps || !translateValue(llvm::cast<llvm::Instruction>(*steps), slots))
    code_.unknown("a constant of an unusual form");
  return slots;
}

Assembler::Label Translator::labelOf(const llvm::BasicBlock* block) {
  const auto [entry, isNew] = labels_.try_emplace(block);
  if (isNew) entry->second = code_.newLabel();
  return entry->second;
}

void Translator::takeEdge(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
  const bool isHeader = loops_.isLoopHeader(&to);
  llvm::SmallVector<std::pair<Slot, Slot>> moves;
  for (const llvm::PHINode& phi : to.phis()) {
    const llvm::Value* incoming = phi.getIncomingValueForBlock(&from);
    const auto* sibling = llvm::dyn_cast<llvm::PHINode>(incoming);
    const Slots targets = slotsOf(&phi);
    const Slots sources = slotsOf(incoming);
    for (const auto [target, source] : llvm::zip(targets, sources)) {
      // All moves of an edge happen at once.
      const bool isOverwritten = sibling != nullptr && sibling->getParent() == &to;
      moves.emplace_back(target, isOverwritten ? code_.compute("extend", 64, source) : source);
    }
  }
  for (const auto& [target, source] : moves)
    code_.emit({isHeader ? Op::Move : Op::Merge, target, source});
  if (const auto counted = countedLoops_.find(loops_.getLoopFor(&to));
      isHeader && counted != countedLoops_.end()) {
    const auto [index, trips] = counted->second;
    if (counted->first->contains(&from)) {
      code_.emit({.op = Op::Iterate, .result = trips, .index = index});
    } else {
      code_.move(trips, kZero);
    }
  }
  code_.jump(labelOf(&to));
}

void Translator::translateTerminator(const llvm::Instruction& terminator) {
  const llvm::BasicBlock& block = *terminator.getParent();
  const auto* after = postDominators_.getNode(&block)->getIDom()->getBlock();
  const auto join = after != nullptr ? std::optional(labelOf(after)) : std::nullopt;
  const auto leaveIf = [&](Slot condition, const llvm::BasicBlock& to) {
    const Label taken = code_.newLabel();
    const Label other = code_.newLabel();
    const std::uint32_t index = code_.branch(condition, taken, other, join);
    const llvm::Loop* loop = loops_.getLoopFor(&block);
    if (countedLoops_.contains(loop) && loop->isLoopExiting(&block)) {
      code_.program.loops[countedLoops_[loop].index].exits.push_back(index);
      code_.program.branches[index].leavesIfTrue = !loop->contains(&to);
    }
    code_.place(taken);
    takeEdge(block, to);
    code_.place(other);
  };
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    if (branch->isConditional()) leaveIf(slotOf(branch->getCondition()), *branch->getSuccessor(0));
    takeEdge(block, *branch->getSuccessor(branch->getNumSuccessors() - 1));
  } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    for (const auto& option : choice->cases()) {
      leaveIf(
          code_.compute("eq", 64, slotOf(choice->getCondition()), slotOf(option.getCaseValue())),
          *option.getCaseSuccessor());
    }
    takeEdge(block, *choice->getDefaultDest());
  } else if (const auto* end = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
    code_.effect(
        {.in = end->getReturnValue() != nullptr ? slotsOf(end->getReturnValue()) : Slots()},
        Op::Leave);
  } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
    code_.effect({EffectKind::Trap, {code_.constant(1)}});
  } else {
    code_.unknown(std::string("the instruction '") + terminator.getOpcodeName() + "'");
  }
}

void Translator::translateBlock(const llvm::BasicBlock& block) {
  code_.place(labelOf(&block));
  if (joins_.contains(&block)) code_.emit({Op::Join});
  llvm::DenseMap<const llvm::Value*, unsigned> usesLeft;
  const auto releaseIfDone = [&](const llvm::Value* value) {
    if (usesLeft[value] != 0) return;
    for (const Slot slot : slots_[value]) code_.release(slot);
  };
  for (const llvm::Instruction& instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.end())) {
    code_.startInstruction(instruction,
                           mayBeVolatileLoad(instruction) && isPoll(instruction, loops_));
    if (code_.program.code.size() > kLongestProgram) return code_.unknown("code of this length");
    if (instruction.isTerminator()) {
      translateTerminator(instruction);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      translateCall(*call, slotsOf(call));
    } else if (!translateValue(instruction, slotsOf(&instruction))) {
      code_.unknown(std::string("the instruction '") + instruction.getOpcodeName() +
                    "' on its type");
    }
    for (const llvm::Value* operand : instruction.operand_values()) {
      if (!usesLeft.contains(operand)) continue;
      --usesLeft[operand];
      releaseIfDone(operand);
    }
    if (!staysInBlock(instruction)) continue;
    usesLeft[&instruction] = instruction.getNumUses();
    releaseIfDone(&instruction);
  }
}

Function Translator::run() {
  const llvm::ReversePostOrderTraversal<llvm::Function*> blocks(&function_);
  for (const llvm::BasicBlock* block : blocks) {
    if (block->getTerminator()->getNumSuccessors() > 1)
      joins_.insert(postDominators_.getNode(block)->getIDom()->getBlock());
  }
  for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) {
    countedLoops_[loop] = {static_cast<std::uint32_t>(code_.program.loops.size()),
                           code_.permanent()};
    code_.program.loops.push_back(
        {llvm::any_of(loop->blocks(), [](auto* b) { return llvm::any_of(*b, mayAffectOthers); })});
  }
  std::vector<Slots> parameters;
  std::vector<std::uint64_t> structureSizes;
  code_.startInstruction(function_.front().front(), false);
  for (const llvm::Argument& argument : function_.args()) {
    parameters.push_back(slotsOf(&argument));
    structureSizes.push_back(argument.getPassPointeeByValueCopySize(layout_));
    if (!argument.hasByValAttr() || &function_ == symbols_.functions.front()) continue;
    const Slot size = code_.constant(structureSizes.back());
    const Slot copy = code_.permanent();
    code_.emit({Op::Alloca, copy, size});
    code_.effect({EffectKind::Copy, {copy, slotOf(&argument), size}});
    slots_[&argument] = {copy};
  }
  for (const llvm::BasicBlock* block : blocks) {
    const std::uint32_t firstSite = code_.program.sites.size();
    translateBlock(*block);
    for (const llvm::Loop* loop = loops_.getLoopFor(block); loop != nullptr;
         loop = loop->getParentLoop())
      llvm::append_range(code_.program.loops[countedLoops_[loop].index].sites,
                         llvm::seq<std::uint32_t>(firstSite, code_.program.sites.size()));
  }
  Function result = code_.finish();
  result.parameters = std::move(parameters);
  result.structureSizes = std::move(structureSizes);
  return result;
}

Program translate(llvm::Function& kernel) {
  Program program;
  Symbols symbols(kernel, program);
  for (std::size_t next = 0; next < symbols.functions.size(); ++next) {
    auto& function = *const_cast<llvm::Function*>(symbols.functions[next]);
    if (!function.isDeclaration()) {
      program.functions.push_back(Translator(function, symbols, program).run());
      continue;
    }
    Assembler code(program);
    code.startInstruction(kernel.front().front(), false);
    code.unknown("a call of '" + llvm::demangle(function.getName()) + "'");
    program.functions.push_back(code.finish());
  }
  return program;
}

}  // namespace crl::executor
