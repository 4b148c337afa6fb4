#include "executor/emit/layouts.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

namespace crl::executor {
namespace {

/// The rest of a larger type is zero, and what lies beyond so many pointers has no known type.
constexpr std::size_t kMostFields = 1024;
constexpr unsigned kMostPointersInARow = 4;

std::optional<ScalarKind> kindOf(clang::QualType type, std::int64_t size) {
  if (const clang::RecordDecl* record = type->getAsRecordDecl();
      record != nullptr && record->getIdentifier() != nullptr && size == 2) {
    const std::string name = record->getName().lower();
    if (name.find("bfloat") != std::string::npos) return ScalarKind::BFloat;
    if (name.find("half") != std::string::npos) return ScalarKind::Half;
  }
  if (size > 8) return std::nullopt;
  if (type->isPointerType() || type->isReferenceType()) return ScalarKind::Pointer;
  if (type->isBooleanType()) return ScalarKind::Boolean;
  if (type->isBFloat16Type()) return ScalarKind::BFloat;
  if (type->isRealFloatingType())
    return size == 2 ? ScalarKind::Half : size == 4 ? ScalarKind::Float : ScalarKind::Double;
  return type->isIntegralOrEnumerationType() ? std::optional(ScalarKind::Integer) : std::nullopt;
}

bool hasSize(clang::QualType type) {
  const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !type->isIncompleteType() && !type->isFunctionType() && !type->isDependentType() &&
         type->isConstantSizeType() && (record == nullptr || !record->isInvalidDecl());
}

}  // namespace

void Layouts::add(clang::QualType type, std::int64_t offset, const std::string& name,
                  TypeLayout& layout) {
  if (!hasSize(type) || layout.fields.size() >= kMostFields) return;
  const std::int64_t size =
      type->isReferenceType() ? 8 : context_.getTypeSizeInChars(type).getQuantity();
  if (const std::optional<ScalarKind> kind = kindOf(type, size)) {
    TypeLayout::Field field{offset, static_cast<std::uint8_t>(size), *kind, nullptr, name};
    if (kind == ScalarKind::Pointer) field.pointee = of(type->getPointeeType());
    if (const clang::EnumDecl* choices = type->getAsEnumDecl()) {
      for (const clang::EnumConstantDecl* choice : choices->enumerators())
        field.most = std::max(field.most, choice->getInitVal().tryExtValue().value_or(-1));
    }
    return layout.fields.push_back(std::move(field));
  }
  const auto* vector = type->getAs<clang::VectorType>();
  if (const auto* array = context_.getAsConstantArrayType(type);
      array != nullptr || vector != nullptr) {
    const std::int64_t count = array != nullptr ? array->getSExtSize() : vector->getNumElements();
    for (std::int64_t i = 0; i < std::min<std::int64_t>(count, kMostFields); ++i)
      add(array != nullptr ? array->getElementType() : vector->getElementType(),
          offset + i * (size / count), name + "[" + std::to_string(i) + "]", layout);
  }
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr) return;
  if (record->getIdentifier() != nullptr && record->getName() == "CUtensorMap_st")
    return layout.fields.push_back({offset, 8, ScalarKind::Integer});
  const clang::ASTRecordLayout& places = context_.getASTRecordLayout(record);
  for (const clang::CXXBaseSpecifier& base : record->bases()) {
    if (!base.isVirtual())
      add(base.getType(),
          offset + places.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
          name, layout);
  }
  for (const clang::FieldDecl* field : record->fields()) {
    if (field->isBitField()) continue;
    add(field->getType(),
        offset + static_cast<std::int64_t>(places.getFieldOffset(field->getFieldIndex()) / 8),
        name + "." + field->getNameAsString(), layout);
    if (record->isUnion()) break;
  }
}

const TypeLayout* Layouts::of(clang::QualType type) {
  if (!hasSize(type) || depth_ > kMostPointersInARow) return nullptr;
  // The object may be of a larger class.
  if (const auto* record = type->getAsCXXRecordDecl(); record != nullptr && record->isAbstract())
    return nullptr;
  const auto [entry, isNew] = layouts_.try_emplace(type.getCanonicalType().getTypePtr());
  TypeLayout& layout = entry->second;
  if (!isNew) return &layout;
  layout.size = type->isReferenceType()
                    ? 8
                    : std::max<std::int64_t>(context_.getTypeSizeInChars(type).getQuantity(), 1);
  ++depth_;
  add(type, 0, "", layout);
  --depth_;
  std::ranges::stable_sort(layout.fields, {}, &TypeLayout::Field::offset);
  return &layout;
}

}  // namespace crl::executor
