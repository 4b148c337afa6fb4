#include "executor/code/symbols.h"

#include <llvm/IR/Constants.h>

namespace crl::executor {
namespace {

/// Between two shared variables, so that an overrun of one is no access of the next.
constexpr std::int64_t kSharedGap = 256;
/// A longer table is taken for data of the host's.
constexpr std::int64_t kLargestInitialiser = 1 << 16;

ScalarKind kindOf(const llvm::Type& type) {
  if (type.isPointerTy()) return ScalarKind::Pointer;
  if (type.isHalfTy()) return ScalarKind::Half;
  if (type.isBFloatTy()) return ScalarKind::BFloat;
  if (type.isFloatTy()) return ScalarKind::Float;
  return type.isDoubleTy() ? ScalarKind::Double : ScalarKind::Integer;
}

unsigned countOf(const llvm::Type& type) {
  if (type.isStructTy()) return type.getStructNumElements();
  return type.isArrayTy() ? type.getArrayNumElements()
                          : llvm::cast<llvm::FixedVectorType>(type).getNumElements();
}

void addLeaves(llvm::Type* type, std::uint32_t offset, const llvm::DataLayout& layout,
               Leaves& leaves) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    const llvm::StructLayout& fields = *layout.getStructLayout(record);
    for (const auto [index, field] : llvm::enumerate(record->elements()))
      addLeaves(field, offset + fields.getElementOffset(index), layout, leaves);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type* element = type->getContainedType(0);
    for (unsigned i = 0; i < countOf(*type); ++i)
      addLeaves(element, offset + i * layout.getTypeAllocSize(element), layout, leaves);
  } else if (type->isSized()) {
    const unsigned bits = type->isPointerTy() ? 64 : layout.getTypeSizeInBits(type).getFixedValue();
    for (unsigned done = 0; done < bits; done += 64)
      leaves.push_back({offset + done / 8, std::min(bits - done, 64U), kindOf(*type)});
  }
}

}  // namespace

Leaves leavesOf(llvm::Type* type, const llvm::DataLayout& layout) {
  Leaves leaves;
  addLeaves(type, 0, layout, leaves);
  return leaves;
}

Symbols::Symbols(const llvm::Function& kernel, Program& program) : layout_(kernel.getDataLayout()) {
  functions.insert(&kernel);
  placeShared(*kernel.getParent(), program);
  for (const llvm::GlobalVariable& global : kernel.getParent()->globals()) {
    if (global.use_empty() || global.getAddressSpace() == kSharedSpace) continue;
    llvm::Type* type = global.getValueType();
    const Address address = baseOf(kFirstBuffer + program.globalVariables.size());
    addresses_[&global] = address;
    program.globalVariables.push_back(
        {.global = &global,
         .address = address,
         .size = type->isSized() ? static_cast<std::int64_t>(layout_.getTypeAllocSize(type)) : 0,
         .isConstant = global.isConstant() && global.hasDefinitiveInitializer()});
  }
  for (Variable& variable : program.globalVariables) {
    const llvm::GlobalVariable& global = *variable.global;
    if (!global.hasInitializer() || variable.size > kLargestInitialiser) continue;
    const llvm::Constant& start = *global.getInitializer();
    llvm::SmallVector<std::uint64_t> values;
    const bool isBlank = start.isNullValue() || llvm::isa<llvm::UndefValue>(start);
    if ((isBlank && !variable.isConstant) || !evaluate(start, values)) continue;
    for (const Leaf& leaf : leavesOf(start.getType(), layout_))
      variable.parts.push_back(leaf.in(0));
    variable.values.assign(values.begin(), values.end());
  }
}

/// All `extern __shared__` arrays start at one address, after the others.
void Symbols::placeShared(const llvm::Module& module, Program& program) {
  std::int64_t end = kFirstSharedVariable;
  for (const bool isDynamic : {false, true}) {
    for (const llvm::GlobalVariable& global : module.globals()) {
      if (global.use_empty() || global.getAddressSpace() != kSharedSpace) continue;
      const std::int64_t size = layout_.getTypeAllocSize(global.getValueType());
      if (isDynamic != (size == 0 || global.isDeclaration())) continue;
      const std::int64_t alignment = isDynamic ? kFirstSharedVariable : kSharedGap;
      end = llvm::alignTo(
          end, std::max<std::int64_t>(alignment, global.getAlign().valueOrOne().value()));
      addresses_[&global] = baseOf(kShared) + end;
      program.sharedVariables.push_back({&global, baseOf(kShared) + end, isDynamic ? 0 : size});
      if (!isDynamic) end += size + kSharedGap;
    }
  }
}

bool Symbols::evaluate(const llvm::Constant& constant,
                       llvm::SmallVectorImpl<std::uint64_t>& values) {
  llvm::Type* type = constant.getType();
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
    values.append(leavesOf(type, layout_).size(), 0);
    return true;
  }
  if (type->isAggregateType() || type->isVectorTy()) {
    return llvm::all_of(llvm::seq(countOf(*type)), [&](unsigned i) {
      const llvm::Constant* element = constant.getAggregateElement(i);
      return element != nullptr && evaluate(*element, values);
    });
  }
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant)) {
    const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant);
    const llvm::APInt bits =
        real != nullptr ? real->getValueAPF().bitcastToAPInt() : constant.getUniqueInteger();
    values.append(bits.getRawData(), bits.getRawData() + bits.getNumWords());
    return true;
  }
  if (!type->isPointerTy()) return false;
  llvm::APInt offset(layout_.getIndexTypeSizeInBits(type), 0);
  const llvm::Value* base = constant.stripAndAccumulateConstantOffsets(layout_, offset, true);
  Address address = addresses_.lookup(base);
  if (const auto* function = llvm::dyn_cast<llvm::Function>(base)) {
    functions.insert(function);
    address = baseOf(kCode) + (llvm::find(functions, function) - functions.begin());
  }
  if (address == 0 && !llvm::isa<llvm::ConstantPointerNull>(base)) return false;
  values.push_back(address + offset.getSExtValue());
  return true;
}

}  // namespace crl::executor
