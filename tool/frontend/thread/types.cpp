#include "frontend/thread/types.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/source/declarations.h"

namespace crl {
namespace {

/// The size that a type with no layout is given: that of the commonest elements.
constexpr std::int64_t kOpaqueSize = 4;
/// The elements that an array of unknown extent is given room for.
constexpr std::int64_t kOpaqueExtent = 1 << 10;

}  // namespace

bool Types::hasLayout(const clang::RecordDecl* record) {
  const clang::RecordDecl* definition = record != nullptr ? record->getDefinition() : nullptr;
  return definition != nullptr && definition->isCompleteDefinition() &&
         !definition->isInvalidDecl() && !definition->isDependentContext();
}

bool Types::hasLayout(clang::QualType type) {
  if (type.isNull() || type->isDependentType() || type->containsErrors() ||
      type->isUndeducedType() || type->isIncompleteType() || type->isPlaceholderType() ||
      type->isFunctionType() || type->isVariableArrayType()) {
    return false;
  }
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  return !element->isRecordType() || hasLayout(element->getAsRecordDecl());
}

bool Types::isInteger(clang::QualType type) {
  return type->isIntegralOrEnumerationType() ||
         (type->isDependentType() && !type->isPointerType() && !type->isArrayType());
}

std::int64_t Types::sizeOf(clang::QualType type) const {
  if (const std::int64_t known = sizes_.lookup(type.getTypePtr()); known != 0) return known;
  const std::int64_t size = measure(type);
  return sizes_[type.getTypePtr()] = size;
}

std::int64_t Types::measure(clang::QualType type) const {
  if (type->isPointerType() || type->isReferenceType() || type->isFunctionType())
    return kPointerSize;
  if (hasLayout(type))
    return std::max<std::int64_t>(context_.getTypeSizeInChars(type).getQuantity(), 1);
  if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    const auto* fixed = llvm::dyn_cast<clang::ConstantArrayType>(array);
    const std::int64_t extent = fixed != nullptr ? fixed->getSExtSize() : kOpaqueExtent;
    // Nested arrays of unknown extent would overflow.
    constexpr std::int64_t kLargestElement = std::int64_t{1} << 30;
    return std::min(sizeOf(array->getElementType()), kLargestElement) * extent;
  }
  return type->isVoidType() ? 1 : kOpaqueSize;
}

std::int64_t Types::alignmentOf(clang::QualType type) const {
  return hasLayout(type) ? context_.getTypeAlignInChars(type).getQuantity() : sizeOf(type);
}

IntegerType Types::integerOf(clang::QualType type) const {
  const bool isUnsigned = type->isUnsignedIntegerOrEnumerationType();
  return {static_cast<unsigned>(std::min(sizeOf(type), kPointerSize) * 8), !isUnsigned};
}

Interval Types::rangeOf(clang::QualType type) const {
  if (type->isBooleanType()) return {0, 1};
  if (!hasLayout(type) || !type->isIntegralOrEnumerationType()) return {};
  const clang::EnumDecl* enumeration = type->getAsEnumDecl();
  if (enumeration == nullptr || enumeration->enumerators().empty()) return integerOf(type).range();
  Interval range{kUnbounded, -kUnbounded};
  std::int64_t flags = 0;
  bool areFlags = true;
  for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) {
    const std::int64_t value = constant->getInitVal().extOrTrunc(64).getSExtValue();
    range = range.hull({value, value});
    areFlags &= constant->getInitExpr() != nullptr && value >= 0 &&
                llvm::popcount(static_cast<std::uint64_t>(value)) <= 1;
    flags |= value;
  }
  // Flags are combined. 0, 1 and 2 are more likely to be a list.
  return areFlags && (range.low > 0 || range.high > 2) && flags < kUnbounded ? Interval{0, flags}
                                                                             : range;
}

Shape Types::shapeOf(clang::QualType type) const {
  if (!hasLayout(type)) return Shape::Scalar;
  const std::int64_t size = sizeOf(type);
  const bool isAligned = alignmentOf(type) >= size;
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    // A wrapper, such as __half, is stored as what it wraps. The packed pairs have two members.
    if (llvm::hasSingleElement(record->fields()) && isAligned) {
      const clang::QualType member = record->field_begin()->getType();
      if (sizeOf(member) == size) return shapeOf(member);
    }
  } else if (type->isScalarType() && size <= kPointerSize && isAligned) {
    return Shape::Scalar;
  }
  constexpr std::int64_t kWidestVector = 16;
  if (size == 1) return Shape::Scalar;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  const bool isBuiltIn =
      record != nullptr && context_.getSourceManager().isInSystemHeader(record->getLocation());
  return isBuiltIn && isAligned && size <= kWidestVector ? Shape::Vector : Shape::Aggregate;
}

std::int64_t Types::bitOffsetOf(const clang::FieldDecl& field) const {
  if (hasLayout(field.getParent()))
    return static_cast<std::int64_t>(context_.getFieldOffset(&field));
  std::int64_t bytes = 0;
  for (const clang::FieldDecl* earlier : field.getParent()->fields()) {
    if (earlier == &field) break;
    bytes += sizeOf(earlier->getType());
  }
  return bytes * 8;
}

std::int64_t Types::offsetOfBase(const clang::CXXRecordDecl* derived,
                                 const clang::CXXRecordDecl* base) const {
  if (!hasLayout(derived) || !hasLayout(base)) return 0;
  for (const clang::CXXBaseSpecifier& direct : derived->bases()) {
    if (!clang::declaresSameEntity(direct.getType()->getAsCXXRecordDecl(), base)) continue;
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(derived);
    return (direct.isVirtual() ? layout.getVBaseClassOffset(base) : layout.getBaseClassOffset(base))
        .getQuantity();
  }
  return 0;
}

Object Types::describe(std::string name, Space space, clang::QualType type, bool isArray) const {
  Object object{std::move(name), space};
  if (!isArray && type->isArrayType()) {
    type = context_.getAsArrayType(type)->getElementType();
    isArray = true;
  }
  while (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
    object.inner.push_back(array->getSExtSize());
    type = array->getElementType();
  }
  if (isArray) object.elementSize = sizeOf(type);
  return object;
}

llvm::StringRef recordName(clang::QualType type) {
  const clang::RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
  return record != nullptr ? identifierOf(*record) : "";
}

llvm::ArrayRef<clang::TemplateArgument> templateArguments(clang::QualType type) {
  const auto* specialization = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      type.isNull() ? nullptr : type->getAsRecordDecl());
  if (specialization == nullptr) return {};
  return specialization->getTemplateArgs().asArray();
}

std::optional<std::int64_t> integerArgument(llvm::ArrayRef<clang::TemplateArgument> arguments,
                                            unsigned index) {
  for (const clang::TemplateArgument& argument : arguments) {
    if (argument.getKind() == clang::TemplateArgument::Integral && index-- == 0) {
      return argument.getAsIntegral().extOrTrunc(64).getSExtValue();
    }
  }
  return std::nullopt;
}

}  // namespace crl
