#include "executor/code/slices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace crl::executor {
namespace {

using Values = llvm::SmallSetVector<const llvm::Value*, 32>;

/// Adds all that is stored in a local variable.
void addContents(const llvm::AllocaInst& variable, Values& values) {
  Values addresses;
  addresses.insert(&variable);
  for (std::size_t next = 0; next < addresses.size(); ++next) {
    for (const llvm::User* user : addresses[next]->users()) {
      if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        values.insert(store->getValueOperand());
      } else if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user)) {
        if (copy->getRawDest() == addresses[next]) values.insert(copy);
      } else if (user->getType()->isPointerTy() && !llvm::isa<llvm::LoadInst>(user)) {
        addresses.insert(user);
      }
    }
  }
}

}  // namespace

bool flowsFrom(const llvm::Value& value,
               llvm::function_ref<bool(const llvm::Instruction&)> wanted) {
  Values values;
  values.insert(&value);
  for (std::size_t next = 0; next < values.size(); ++next) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(values[next]);
    if (instruction == nullptr) continue;
    if (wanted(*instruction)) return true;
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction);
    const llvm::Value* source =
        copy != nullptr ? copy->getRawSource() : llvm::getLoadStorePointerOperand(instruction);
    if (source == nullptr) {
      values.insert_range(instruction->operand_values());
    } else if (const auto* own =
                   llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(source))) {
      addContents(*own, values);
    }
  }
  return false;
}

bool flowsFrom(const llvm::Value& value, const llvm::Instruction& source) {
  return flowsFrom(value, [&](const llvm::Instruction& part) { return &part == &source; });
}

bool storesResultOf(const llvm::Instruction& store, const llvm::Instruction& source) {
  const auto* plain = llvm::dyn_cast<llvm::StoreInst>(&store);
  return flowsFrom(plain != nullptr ? *plain->getValueOperand() : store, source);
}

bool isGuardedBy(const llvm::Instruction& instruction, const llvm::Instruction& source) {
  if (instruction.getFunction() != source.getFunction()) return false;
  const llvm::DominatorTree tree(*const_cast<llvm::Function*>(instruction.getFunction()));
  const llvm::BasicBlock* block = instruction.getParent();
  for (const auto* node = tree.getNode(block)->getIDom(); node != nullptr; node = node->getIDom()) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(node->getBlock()->getTerminator());
    if (branch == nullptr || !branch->isConditional()) continue;
    const auto leadsThere = [&](const llvm::BasicBlock* side) {
      return tree.dominates(llvm::BasicBlockEdge(node->getBlock(), side), block);
    };
    if (llvm::any_of(branch->successors(), leadsThere) &&
        flowsFrom(*branch->getCondition(), source))
      return true;
  }
  return false;
}

bool isPoll(const llvm::Instruction& load, const llvm::LoopInfo& loops) {
  const llvm::Loop* loop = loops.getLoopFor(load.getParent());
  if (loop == nullptr) return false;
  const auto moves = [&](const llvm::Value* operand) {
    return flowsFrom(*operand, [&](const llvm::Instruction& part) {
      return llvm::isa<llvm::PHINode>(part) && part.getParent() == loop->getHeader();
    });
  };
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop->getExitingBlocks(exits);
  return llvm::none_of(load.operand_values(), moves) &&
         llvm::any_of(exits, [&](auto* block) { return flowsFrom(*block->getTerminator(), load); });
}

}  // namespace crl::executor
