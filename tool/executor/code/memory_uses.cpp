#include "executor/code/memory_uses.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "executor/code/symbols.h"

namespace crl::executor {
namespace {

// Shared memory comes first, as one whole, since all `extern __shared__` arrays overlap.
constexpr unsigned kFirstBufferBit = 1;
constexpr unsigned kFirstLocalBit = 64;
constexpr MemorySet kSharedMemory = 1;
constexpr MemorySet kAllBuffers = ~std::uint64_t{0} << kFirstBufferBit;
constexpr unsigned kConstantSpace = 4;

bool accessesMemory(const Effect& effect) {
  return effect.kind <= EffectKind::Touch || effect.kind == EffectKind::AsyncCopy;
}

llvm::SmallVector<const llvm::Value*> objectsOf(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

class AliasAnalysis {
 public:
  AliasAnalysis(const llvm::Function& kernel, llvm::ArrayRef<BufferNumbers> buffers)
      : buffers_(buffers) {
    for (const llvm::Argument& argument : kernel.args()) {
      if (!argument.hasByValAttr()) continue;
      if (addLocal(argument)) constantArguments_.insert(&argument);
    }
    for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
      if (llvm::isa<llvm::AllocaInst>(instruction)) addLocal(instruction);
      if (!instruction.mayWriteToMemory()) continue;
      const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction);
      for (const llvm::Value* operand : instruction.operand_values()) {
        if (!operand->getType()->isPointerTy() ||
            (copy != nullptr && operand != copy->getRawDest()))
          continue;
        for (const llvm::Value* object : objectsOf(operand)) constantArguments_.erase(object);
      }
    }
  }

  /// `isAlone` if its instruction of the IR makes no other access.
  MemoryUse useOf(const Effect& effect, const llvm::Instruction& origin, bool isAlone) const {
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&origin))
      return {memoryAt(copy->getRawSource()), memoryAt(copy->getRawDest())};
    const MemorySet memory = memoryOf(origin, isAlone);
    switch (effect.kind) {
      case EffectKind::Load:
        return {.reads = memory, .argument = memberAt(llvm::getLoadStorePointerOperand(&origin))};
      case EffectKind::Store:
      case EffectKind::Fill:
        return {.writes = memory};
      case EffectKind::Touch:
        return effect.has(kWrites) ? MemoryUse{.writes = memory} : MemoryUse{.reads = memory};
      case EffectKind::AsyncCopy:
        return {(memory & kAllBuffers).any() ? memory & kAllBuffers : kAllBuffers, kSharedMemory};
      default:
        return {memory, memory};
    }
  }

 private:
  /// Returns whether all pointers to it are in sight.
  bool addLocal(const llvm::Value& object) {
    const unsigned bit = kFirstLocalBit + locals_.size() % (anywhere_.size() - kFirstLocalBit);
    locals_[&object] = bit;
    const bool escapes = llvm::PointerMayBeCaptured(&object, /*ReturnCaptures=*/true);
    if (escapes) anywhere_.set(bit);
    return !escapes;
  }

  std::optional<std::pair<unsigned, std::int64_t>> memberAt(const llvm::Value* pointer) const {
    const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(
        pointer != nullptr ? llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0) : nullptr);
    if (!constantArguments_.contains(argument)) return std::nullopt;
    const std::optional<std::int64_t> offset =
        pointer->getPointerOffsetFrom(argument, argument->getParent()->getDataLayout());
    return offset ? std::optional(std::pair(argument->getArgNo(), *offset)) : std::nullopt;
  }

  MemorySet memoryOfObject(const llvm::Value& object) const {
    if (const auto local = locals_.find(&object); local != locals_.end())
      return MemorySet().set(local->second);
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&object)) {
      if (argument->getArgNo() >= buffers_.size()) return kAllBuffers;
      MemorySet memory;
      for (const unsigned buffer : buffers_[argument->getArgNo()])
        memory.set(kFirstBufferBit + buffer % (kFirstLocalBit - kFirstBufferBit));
      return memory;
    }
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object)) {
      if (variable->getAddressSpace() == kSharedSpace) return kSharedMemory;
      const bool isFixed = variable->isConstant() || variable->getAddressSpace() == kConstantSpace;
      return isFixed ? MemorySet() : kAllBuffers;
    }
    if (llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(object)) return {};
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&object);
    return load != nullptr && memberAt(load->getPointerOperand()) ? kAllBuffers : anywhere_;
  }

  MemorySet memoryAt(const llvm::Value* pointer) const {
    MemorySet memory;
    for (const llvm::Value* object : objectsOf(pointer)) memory |= memoryOfObject(*object);
    return memory;
  }

  MemorySet memoryOf(const llvm::Instruction& origin, bool isAlone) const {
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&origin))
      return memoryAt(pointer);
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&origin);
    llvm::SmallVector<const llvm::Value*> pointers;
    for (const llvm::Value* operand : call != nullptr ? call->args() : origin.operands()) {
      if (operand->getType()->isPointerTy()) pointers.push_back(operand);
    }
    if (!isAlone) return anywhere_;
    if (pointers.size() == 1) return memoryAt(pointers.front());
    const auto* ptx =
        call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
    return ptx != nullptr && ptx->getAsmString().contains(".shared") ? kSharedMemory : anywhere_;
  }

  llvm::ArrayRef<BufferNumbers> buffers_;
  llvm::DenseMap<const llvm::Value*, unsigned> locals_;  ///< With their bits.
  llvm::DenseSet<const llvm::Value*> constantArguments_;
  MemorySet anywhere_ = memoryOfAllThreads();  ///< Where a pointer of unknown origin may lead.
};

}  // namespace

MemorySet memoryOfAllThreads() { return kSharedMemory | kAllBuffers; }

std::vector<MemoryUse> memoryUsesOf(const Program& program, llvm::ArrayRef<BufferNumbers> buffers) {
  const auto originOf = [&](const Effect& effect) { return program.sites[effect.site].origin; };
  llvm::DenseMap<const llvm::Instruction*, int> accesses;
  for (const Effect& effect : program.effects) accesses[originOf(effect)] += accessesMemory(effect);
  const AliasAnalysis aliases(*program.sites.front().origin->getFunction(), buffers);
  std::vector<MemoryUse> uses;
  for (const Effect& effect : program.effects) {
    const llvm::Instruction* origin = originOf(effect);
    uses.push_back(accessesMemory(effect) ? aliases.useOf(effect, *origin, accesses[origin] == 1)
                                          : MemoryUse());
  }
  return uses;
}

}  // namespace crl::executor
