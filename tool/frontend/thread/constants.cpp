#include "frontend/thread/constants.h"

#include <clang/AST/Attr.h>

namespace crl {
namespace {

/// Each element becomes a cell. A longer constant table is read like any other memory.
constexpr unsigned kLargestArray = 256;

bool addCells(SymbolicThread& thread, const clang::APValue& constant, clang::QualType type,
              std::int64_t offset, Value& value) {
  const Types& types = thread.types;
  const auto add = [&](Term term) {
    value.push_back({offset, types.sizeOf(type), term});
    return true;
  };
  const auto addNumber = [&](const llvm::APSInt& bits) {
    return add(thread.pool.constant(bits.extOrTrunc(64).getSExtValue()));
  };
  if (constant.isInt()) return addNumber(constant.getInt());
  if (constant.isFloat()) return addNumber(llvm::APSInt(constant.getFloat().bitcastToAPInt()));
  if (constant.isLValue() && type->isPointerType()) {
    if (constant.isNullPointer()) return add(thread.pool.constant(0));
    const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        constant.getLValueBase().dyn_cast<const clang::ValueDecl*>());
    return function != nullptr && add(thread.functionAddress(*function));
  }
  if (constant.isArray() && constant.getArraySize() <= kLargestArray) {
    const clang::QualType element = thread.context.getAsArrayType(type)->getElementType();
    return llvm::all_of(llvm::seq(constant.getArraySize()), [&](unsigned i) {
      const bool isGiven = i < constant.getArrayInitializedElts();
      return addCells(thread,
                      isGiven ? constant.getArrayInitializedElt(i) : constant.getArrayFiller(),
                      element, offset + i * types.sizeOf(element), value);
    });
  }
  return constant.isStruct() && constant.getStructNumBases() == 0 &&
         llvm::all_of(type->getAsRecordDecl()->fields(), [&](const clang::FieldDecl* field) {
           return !field->isBitField() &&
                  addCells(thread, constant.getStructField(field->getFieldIndex()),
                           field->getType(), offset + types.bitOffsetOf(*field) / 8, value);
         });
}

}  // namespace

std::optional<Value> constantValue(SymbolicThread& thread, const clang::APValue& constant,
                                   clang::QualType type) {
  Value value;
  if (!addCells(thread, constant, type, 0, value) || value.empty()) return std::nullopt;
  return value;
}

std::optional<Value> constantValue(SymbolicThread& thread, const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  if (!type.isConstant(thread.context) || type.isVolatileQualified() ||
      llvm::isa<clang::ParmVarDecl>(variable)) {
    return std::nullopt;
  }
  const clang::VarDecl* defined = nullptr;
  const clang::Expr* initial = variable.getAnyInitializer(defined);
  if (initial == nullptr || initial->isValueDependent()) return std::nullopt;
  // Clang has tried those local variables that can be constants at all.
  const clang::APValue* constant = nullptr;
  if (variable.hasLocalStorage()) {
    if (defined->hasConstantInitialization()) constant = defined->evaluateValue();
  } else if (Types::hasLayout(type) && !variable.hasAttr<clang::CUDASharedAttr>()) {
    constant = defined->evaluateValue();
  }
  return constant != nullptr ? constantValue(thread, *constant, type) : std::nullopt;
}

std::optional<Value> initialValue(SymbolicThread& thread, const clang::VarDecl& variable) {
  const clang::VarDecl* defined = nullptr;
  const clang::Expr* initial = variable.getAnyInitializer(defined);
  if (initial == nullptr || initial->isValueDependent() || !Types::hasLayout(variable.getType()))
    return std::nullopt;
  const clang::APValue* constant = defined->evaluateValue();
  return constant != nullptr ? constantValue(thread, *constant, variable.getType()) : std::nullopt;
}

}  // namespace crl
