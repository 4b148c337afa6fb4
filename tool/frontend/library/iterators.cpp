#include "frontend/library/iterators.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/census/code.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

using clang::QualType;
using enum IteratorKind;

llvm::StringRef thrustName(QualType type) {
  const llvm::StringRef name = recordName(type);
  return !name.empty() && libraryOf(*type->getAsRecordDecl()) == "thrust" ? name : "";
}

QualType typeArgument(QualType type, unsigned index) {
  const auto arguments = templateArguments(type);
  return index < arguments.size() && arguments[index].getKind() == clang::TemplateArgument::Type
             ? arguments[index].getAsType()
             : QualType();
}

/// Adds the fields called `name` of a class and of its bases, and of the field that is `through`.
void addFields(const SymbolicThread& thread, Member object, llvm::StringRef name,
               llvm::StringRef through, llvm::SmallVectorImpl<Member>& found) {
  const clang::CXXRecordDecl* record = object.type->getAsCXXRecordDecl();
  if (!Types::hasLayout(record)) return;
  // A tuple derives from an element that is empty.
  if (recordName(object.type) == "__tuple_leaf" && record->field_empty())
    return found.push_back({object.offset, typeArgument(object.type, 1)});
  for (const clang::CXXBaseSpecifier& base : record->bases()) {
    const auto offset = thread.types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl());
    addFields(thread, {object.offset + offset, base.getType()}, name, through, found);
  }
  for (const clang::FieldDecl* field : record->fields()) {
    const Member member{object.offset + thread.types.bitOffsetOf(*field) / 8, field->getType()};
    if (field->getIdentifier() == nullptr) continue;
    if (field->getName() == name) found.push_back(member);
    if (field->getName() == through) addFields(thread, member, name, through, found);
  }
}

bool areAllKnown(llvm::ArrayRef<clang::TemplateArgument> iterators) {
  return llvm::all_of(iterators, [](const clang::TemplateArgument& each) {
    if (each.getKind() == clang::TemplateArgument::Pack) return areAllKnown(each.pack_elements());
    return each.getKind() == clang::TemplateArgument::Type &&
           iteratorKindOf(each.getAsType()) != None;
  });
}

}  // namespace

IteratorKind iteratorKindOf(QualType type) {
  if (type.isNull() || !Types::hasLayout(type)) return None;
  if (type->isPointerType()) return Types::hasLayout(type->getPointeeType()) ? Pointer : None;
  const auto ifKnown = [&](IteratorKind kind, unsigned base) {
    return iteratorKindOf(typeArgument(type, base)) != None ? kind : None;
  };
  const llvm::StringRef name = thrustName(type);
  if (name.empty()) return None;
  if (name == "device_ptr" || name == "pointer") return Pointer;
  if (name == "normal_iterator") return ifKnown(Pointer, 0);
  if (name == "reverse_iterator") return ifKnown(Reverse, 0);
  if (name == "transform_iterator") return ifKnown(Transform, 1);
  if (name == "permutation_iterator") return ifKnown(ifKnown(Permutation, 0), 1);
  if (name == "zip_iterator")
    return areAllKnown(templateArguments(typeArgument(type, 0))) ? Zip : None;
  if (name == "counting_iterator") {
    // One with a stride is larger than its number.
    const QualType number = typeArgument(type, 0);
    const clang::ASTContext& context = type->getAsRecordDecl()->getASTContext();
    return number->isIntegerType() && context.getTypeSize(type) == context.getTypeSize(number)
               ? Counting
               : None;
  }
  return llvm::StringSwitch<IteratorKind>(name)
      .Case("constant_iterator", Constant)
      .Case("discard_iterator", Discard)
      .Default(None);
}

QualType pointeeOf(QualType pointer) {
  if (pointer->isPointerType()) return pointer->getPointeeType();
  const QualType argument = typeArgument(pointer, 0);
  return thrustName(pointer) == "normal_iterator" ? pointeeOf(argument) : argument;
}

bool isThrustReference(QualType type) {
  return llvm::is_contained({"device_reference", "reference", "tagged_reference"},
                            thrustName(type));
}

Operand Member::of(const SymbolicThread& thread, const Operand& object) const {
  return {.type = type,
          .source = object.source,
          .value = slice(object.value, offset, thread.types.sizeOf(type))};
}

llvm::SmallVector<Member, 4> tupleElements(const SymbolicThread& thread, QualType tuple) {
  llvm::SmallVector<Member, 4> elements;
  if (llvm::is_contained({"tuple", "tuple_of_iterator_references"}, recordName(tuple)))
    addFields(thread, {0, tuple}, "__value_", "__base_", elements);
  return elements;
}

llvm::SmallVector<Member, 4> partsOfIterator(const SymbolicThread& thread, QualType iterator) {
  llvm::SmallVector<Member, 4> parts;
  if (iteratorKindOf(iterator) == Zip) {
    addFields(thread, {0, iterator}, "m_iterator_tuple", "", parts);
    return parts.empty() ? parts : tupleElements(thread, parts[0].type);
  }
  for (const char* name : {"m_iterator", "m_element_iterator", "m_f", "m_value"})
    addFields(thread, {0, iterator}, name, "", parts);
  return parts;
}

Operand advanced(SymbolicThread& thread, Operand iterator, Term steps) {
  const IteratorKind kind = iteratorKindOf(iterator.type);
  assert(kind != None && !iterator.isPlace());
  if (kind == Pointer) {
    const QualType element = pointeeOf(iterator.type);
    const Term start = thread.origins.asPointer(thread.term(iterator), element, iterator.source);
    iterator.value = scalarValue(start + steps * thread.types.sizeOf(element), kPointerSize);
  } else if (kind == Counting) {
    iterator.value = scalarValue(thread.term(iterator) + steps, thread.types.sizeOf(iterator.type));
  } else if (kind != Constant && kind != Discard) {
    auto parts = partsOfIterator(thread, iterator.type);
    if (kind != Zip) parts.truncate(std::min<std::size_t>(parts.size(), 1));
    for (const Member& part : parts) {
      const Operand moved =
          advanced(thread, part.of(thread, iterator), kind == Reverse ? -steps : steps);
      overwrite(iterator.value, part.offset, thread.types.sizeOf(part.type), moved.value);
    }
  }
  return iterator;
}

Term distance(SymbolicThread& thread, const Operand& first, const Operand& last) {
  const IteratorKind kind = iteratorKindOf(first.type);
  if (kind == None || kind != iteratorKindOf(last.type) || kind == Constant || kind == Discard)
    return {};
  if (kind == Counting) return thread.term(last) - thread.term(first);
  if (kind == Pointer) {
    const Term none = thread.pool.constant(0);
    const Term bytes =
        thread.term(advanced(thread, last, none)) - thread.term(advanced(thread, first, none));
    const bool isInOneObject = !bytes.has(kAddress) || !thread.run.onHost;
    return isInOneObject ? div(bytes, thread.types.sizeOf(pointeeOf(first.type))) : Term();
  }
  const auto parts = partsOfIterator(thread, first.type);
  if (parts.empty()) return {};
  const Term steps = distance(thread, parts[0].of(thread, first), parts[0].of(thread, last));
  return kind == Reverse && steps.exists() ? -steps : steps;
}

}  // namespace crl
