#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Operator.h>

#include "executor/code/translator.h"

namespace crl::executor {
namespace {

using llvm::dyn_cast;
using Ir = llvm::Instruction;

/// The bits of a register.
constexpr unsigned kWord = 64;

bool isSharedSpace(const llvm::Type* type) {
  return llvm::is_contained({kSharedSpace, kClusterSpace}, type->getPointerAddressSpace());
}

/// Its elements take one register each.
bool isNarrow(const llvm::Type* type) { return type->getScalarSizeInBits() <= kWord; }

unsigned bitsOf(const llvm::Type* type) {
  return type->isPtrOrPtrVectorTy() ? kWord : type->getScalarSizeInBits();
}

Operation operationOf(const Ir& instruction) {
  const llvm::Type* type = instruction.getOperand(0)->getType();
  const std::optional<Format> format = formatOf(type);
  llvm::StringRef name = instruction.getOpcodeName();
  if (const auto* test = dyn_cast<llvm::CmpInst>(&instruction)) {
    if (format) return floatComparison(test->getPredicate(), *format);
    name = llvm::CmpInst::getPredicateName(test->getPredicate());
    return integerOperation(name.take_back(2), bitsOf(type), test->isSigned());
  }
  if (format) return floatOperation(name == "frem" ? "fmod" : name.drop_front(), *format);
  const bool isSigned = llvm::is_contained({"sdiv", "srem", "ashr"}, name);
  return integerOperation(name.take_back(3), std::min(bitsOf(type), kWord), isSigned);
}

Operation operationOf(const llvm::AtomicRMWInst& update) {
  llvm::StringRef name = llvm::AtomicRMWInst::getOperationName(update.getOperation());
  if (const std::optional<Format> format = formatOf(update.getType()))
    return floatOperation(name == "fadd" || name == "fsub" ? name.drop_front() : name, *format);
  const bool isSigned = !name.consume_front("u");
  return integerOperation(name == "xchg" ? "exch" : name.take_front(3), bitsOf(update.getType()),
                          isSigned);
}

Scope scopeOf(const Ir& instruction) {
  const auto name =
      instruction.getContext().getSyncScopeName(*llvm::getAtomicSyncScopeID(&instruction));
  if (name == "block") return Scope::Block;
  return name == "cluster" ? Scope::Cluster : Scope::Device;
}

unsigned flagsOf(llvm::AtomicOrdering order) {
  return (llvm::isAcquireOrStronger(order) ? kAcquires : 0) |
         (llvm::isReleaseOrStronger(order) ? kReleases : 0) |
         (order != llvm::AtomicOrdering::NotAtomic ? kAtomic : 0);
}

/// Clang marks `atomicAdd` and its kin as sequentially consistent, but they are relaxed.
unsigned flagsOfUpdate(llvm::AtomicOrdering order) {
  return order == llvm::AtomicOrdering::SequentiallyConsistent ? kAtomic : flagsOf(order);
}

/// Of the array that `index` subscripts, or 0 if its type does not say. One that ends a structure
/// with a single element is usually longer.
std::uint32_t extentOf(const llvm::GetElementPtrInst& address, const llvm::Value& index) {
  const auto* array = dyn_cast<llvm::ArrayType>(address.getSourceElementType());
  const bool isSubscript =
      array != nullptr && address.getNumIndices() == 2 && address.getOperand(2) == &index;
  return isSubscript && array->getNumElements() > 1 ? array->getNumElements() : 0;
}

}  // namespace

std::optional<Format> formatOf(const llvm::Type* type) {
  type = type->getScalarType();
  if (type->isHalfTy()) return Format::Half;
  if (type->isBFloatTy()) return Format::BFloat;
  if (type->isFloatTy()) return Format::Float;
  return type->isDoubleTy() ? std::optional(Format::Double) : std::nullopt;
}

bool Translator::applyToEach(const Operation& operation, const llvm::User& user, unsigned operands,
                             const Slots& out) {
  if (operation.function == nullptr) return false;
  std::array<Slots, 3> in;
  for (unsigned i = 0; i < in.size(); ++i) {
    in[i] = i < operands ? slotsOf(user.getOperand(i)) : Slots(out.size(), kZero);
    if (in[i].size() != out.size()) return false;
  }
  for (const auto [result, a, b, c] : llvm::zip(out, in[0], in[1], in[2]))
    code_.apply(result, operation, a, b, c);
  return true;
}

/// Moves the bits of `from`, shifted left, into the leaves of another type.
void Translator::repack(const llvm::Value* from, const llvm::Value* to, const Slots& out,
                        int shift) {
  const Slots in = slotsOf(from);
  const Leaves sources = leaves(from);
  const Leaves targets = leaves(to);
  int start = 0;
  for (const auto [target, result] : llvm::zip(targets, out)) {
    Slot bits = kZero;
    int distance = shift - start;
    for (const auto [source, whole] : llvm::zip(sources, in)) {
      Slot slot = whole;
      if (distance < static_cast<int>(target.bits) &&
          distance + static_cast<int>(source.bits) > 0) {
        if (source.kind == ScalarKind::Float) slot = code_.compute("extend", 32, slot);
        const Slot moved = distance == 0 ? slot
                                         : code_.compute(distance > 0 ? "shl" : "shr", kWord, slot,
                                                         code_.constant(std::abs(distance)));
        bits = bits == kZero ? moved : code_.compute("or", kWord, bits, moved);
      }
      distance += source.bits;
    }
    code_.apply(result, integerOperation("extend", target.bits), bits);
    start += target.bits;
  }
}

bool Translator::translateArithmetic(const Ir& instruction, const Slots& out) {
  const llvm::Value* first = instruction.getOperand(0);
  const auto* amount =
      instruction.isShift() ? dyn_cast<llvm::ConstantInt>(instruction.getOperand(1)) : nullptr;
  if (isNarrow(first->getType()) || instruction.isBitwiseLogicOp()) {
    if (!applyToEach(operationOf(instruction), instruction, instruction.getNumOperands(), out))
      return false;
    if (instruction.isShift() && amount == nullptr && out.size() == 1) {
      // With a stride of 0 this only checks the amount.
      const auto bits = static_cast<std::uint8_t>(bitsOf(first->getType()));
      code_.emit({Op::Index,
                  out[0],
                  out[0],
                  slotOf(instruction.getOperand(1)),
                  kZero,
                  bits,
                  {.bits = bits}});
    }
    return true;
  }
  if (!instruction.isLogicalShift() || amount == nullptr) return false;
  const auto shift = static_cast<int>(amount->getZExtValue());
  repack(first, &instruction, out, instruction.getOpcode() == Ir::Shl ? shift : -shift);
  return true;
}

bool Translator::translateCast(const llvm::CastInst& cast, const Slots& out) {
  const llvm::Value* operand = cast.getOperand(0);
  const llvm::Type* from = cast.getSrcTy();
  const llvm::Type* to = cast.getDestTy();
  const unsigned opcode = cast.getOpcode();
  if (opcode == Ir::BitCast || ((opcode == Ir::ZExt || opcode == Ir::Trunc) && !to->isVectorTy())) {
    repack(operand, &cast, out, 0);
    return true;
  }
  if (!isNarrow(from) || !isNarrow(to)) return false;
  if (opcode == Ir::IntToPtr && isSharedSpace(to)) {
    code_.move(out[0], code_.fromShared(slotOf(operand)));
    return true;
  }
  const bool isSigned = llvm::is_contained({Ir::SExt, Ir::FPToSI, Ir::SIToFP}, opcode);
  const bool isOffset = opcode == Ir::PtrToInt && isSharedSpace(from);
  Operation operation = integerOperation("extend", isOffset ? 32 : bitsOf(from), isSigned);
  operation.resultBits = bitsOf(to);
  if (formatOf(from) && formatOf(to)) {
    operation = floatToFloat(*formatOf(from), *formatOf(to));
  } else if (formatOf(from)) {
    operation = floatToInteger(*formatOf(from), bitsOf(to), isSigned, Rounding::Zero);
  } else if (formatOf(to)) {
    operation = integerToFloat(bitsOf(from), isSigned, *formatOf(to));
  }
  return applyToEach(operation, cast, 1, out);
}

bool Translator::translateElements(const Ir& instruction, const Slots& out) {
  const llvm::Value* whole = instruction.getOperand(0);
  Slots values = slotsOf(whole);
  const auto firstLeafOf = [&](llvm::ArrayRef<unsigned> path) {
    std::size_t first = 0;
    llvm::Type* type = whole->getType();
    for (const unsigned step : path) {
      for (unsigned i = 0; i < step; ++i)
        first += leavesOf(llvm::ExtractValueInst::getIndexedType(type, i), layout_).size();
      type = llvm::ExtractValueInst::getIndexedType(type, step);
    }
    return first;
  };
  const auto choose = [&](unsigned operand, std::size_t index, Slot then, Slot otherwise) {
    const Slot which = slotOf(instruction.getOperand(operand));
    if (const auto known = code_.constantIn(which)) return *known == index ? then : otherwise;
    return code_.select(code_.compute("eq", kWord, which, code_.constant(index)), then, otherwise);
  };
  if (const auto* part = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    values.erase(values.begin(), values.begin() + firstLeafOf(part->getIndices()));
  } else if (const auto* update = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    llvm::copy(slotsOf(update->getOperand(1)), values.begin() + firstLeafOf(update->getIndices()));
  } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    values.append(slotsOf(shuffle->getOperand(1)));
    values = llvm::map_to_vector<4>(shuffle->getShuffleMask(),
                                    [&](int i) { return i < 0 ? kZero : values[i]; });
  } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
    for (std::size_t i = 1; i < values.size(); ++i) values[0] = choose(1, i, values[i], values[0]);
  } else if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = choose(2, i, slotOf(instruction.getOperand(1)), values[i]);
  } else if (!llvm::isa<llvm::FreezeInst>(instruction)) {
    return false;
  }
  for (const auto [result, value] : llvm::zip(out, values)) code_.move(result, value);
  return true;
}

void Translator::translateAddress(const llvm::GetElementPtrInst& address, Slot out) {
  const unsigned bits = layout_.getIndexTypeSizeInBits(address.getType());
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> strides;
  llvm::APInt offset(bits, 0);
  address.collectOffset(layout_, bits, strides, offset);
  Slot base = slotOf(address.getPointerOperand());
  for (const auto& [index, stride] : strides) {
    code_.emit({Op::Index,
                out,
                base,
                slotOf(index),
                code_.constant(stride.getSExtValue()),
                extentOf(address, *index),
                {.bits = static_cast<std::uint8_t>(bitsOf(index->getType()))}});
    base = out;
  }
  if (base != out || !offset.isZero())
    code_.apply(out, integerOperation("add", kWord), base, code_.constant(offset.getSExtValue()));
}

bool Translator::translateAccess(const Ir& instruction, const Slots& out) {
  Effect effect;
  if (instruction.isAtomic()) effect.scope = scopeOf(instruction);
  const llvm::Value* value = &instruction;
  Slots slots = out;
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    effect.kind = EffectKind::Load;
    effect.flags = flagsOf(load->getOrdering());
    if (load->hasMetadata(llvm::LLVMContext::MD_invariant_load)) effect.flags |= kNonCoherent;
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    effect.kind = EffectKind::Store;
    effect.flags = flagsOf(store->getOrdering());
    value = store->getValueOperand();
    slots = slotsOf(value);
  } else if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    code_.effect(
        {.kind = EffectKind::Fence, .flags = flagsOf(fence->getOrdering()), .scope = effect.scope});
    return true;
  } else {
    const auto* swap = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction);
    value = instruction.getOperand(1);
    if (leaves(value).size() != 1) return false;
    effect.kind = EffectKind::Atomic;
    effect.flags =
        flagsOfUpdate(swap != nullptr ? swap->getMergedOrdering() : update->getOrdering());
    if (update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Add)
      effect.flags |= kAdds;
    effect.operation =
        swap != nullptr ? integerOperation("cas", bitsOf(value->getType())) : operationOf(*update);
    if (effect.operation.function == nullptr) return false;
    effect.in = {slotOf(instruction.getOperand(0)), slotOf(value),
                 swap != nullptr ? slotOf(swap->getNewValOperand()) : kZero};
    effect.out = {instruction.use_empty() ? kSink : out[0]};
    effect.size = effect.alignment = layout_.getTypeStoreSize(value->getType());
    code_.effect(std::move(effect));
    if (swap != nullptr) code_.apply(out[1], integerOperation("eq", kWord), out[0], slotOf(value));
    return true;
  }
  if (instruction.isVolatile()) effect.flags |= kVolatile;
  effect.in = {slotOf(llvm::getLoadStorePointerOperand(&instruction))};
  effect.size = layout_.getTypeStoreSize(value->getType());
  effect.alignment = std::min<std::uint64_t>(llvm::getLoadStoreAlignment(&instruction).value(),
                                             llvm::bit_floor(effect.size));
  const Leaves parts = leaves(value);
  for (const auto [leaf, slot] : llvm::zip(parts, slots)) effect.parts.push_back(leaf.in(slot));
  if (!effect.parts.empty()) code_.effect(std::move(effect));
  return true;
}

bool Translator::translateValue(const Ir& instruction, const Slots& out) {
  if (instruction.isBinaryOp() || instruction.isUnaryOp() || llvm::isa<llvm::CmpInst>(instruction))
    return translateArithmetic(instruction, out);
  if (const auto* conversion = dyn_cast<llvm::CastInst>(&instruction))
    return translateCast(*conversion, out);
  if (llvm::getLoadStorePointerOperand(&instruction) != nullptr || instruction.isAtomic())
    return translateAccess(instruction, out);
  if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    if (out.size() == 1) translateAddress(*address, out[0]);
    return out.size() == 1;
  }
  if (const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction)) {
    const Slot size = code_.constant(layout_.getTypeAllocSize(variable->getAllocatedType()));
    code_.emit(
        {Op::Alloca, out[0], code_.compute("mul", kWord, size, slotOf(variable->getArraySize()))});
    return true;
  }
  if (const auto* choice = dyn_cast<llvm::SelectInst>(&instruction)) {
    const Slots conditions = slotsOf(choice->getCondition());
    const Slots then = slotsOf(choice->getTrueValue());
    const Slots otherwise = slotsOf(choice->getFalseValue());
    for (std::size_t i = 0; i < out.size(); ++i)
      code_.emit({Op::Select, out[i], conditions[i % conditions.size()], then[i], otherwise[i]});
    return true;
  }
  return instruction.getNumOperands() > 0 && translateElements(instruction, out);
}

}  // namespace crl::executor
