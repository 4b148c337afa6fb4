// Finds the operator that a library calls, and what each call of it gets.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

#include "frontend/census/code.h"
#include "frontend/library/functor_calls.h"
#include "frontend/library/iterators.h"
#include "frontend/source/declarations.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::QualType;
using enum IteratorKind;

/// The function of a transform iterator, for the elements that it adapts.
const FunctionDecl* transformerOf(SymbolicThread& thread, llvm::ArrayRef<Member> parts) {
  if (parts.size() != 2) return nullptr;
  return callOperatorFor(thread, parts[1].type,
                         {{FunctorArgument::kElement, {.type = parts[0].type}}});
}

QualType tupleOf(SymbolicThread& thread, QualType like, llvm::ArrayRef<QualType> elements) {
  clang::Sema& sema = *thread.unit.sema;
  const auto* instance =
      llvm::cast<clang::ClassTemplateSpecializationDecl>(like->getAsRecordDecl());
  clang::TemplateArgumentListInfo arguments;
  for (const QualType element : elements)
    arguments.addArgument({element, thread.context.getTrivialTypeSourceInfo(element)});
  const QualType tuple = sema.CheckTemplateIdType(
      clang::ElaboratedTypeKeyword::None, clang::TemplateName(instance->getSpecializedTemplate()),
      instance->getLocation(), arguments, nullptr, false);
  return !tuple.isNull() && sema.isCompleteType(instance->getLocation(), tuple) ? tuple
                                                                                : QualType();
}

/// What Thrust hands to a functor for `*iterator`, or null. Needs Clang's `Sema`.
QualType referenceOf(SymbolicThread& thread, QualType iterator) {
  const IteratorKind kind = iteratorKindOf(iterator);
  if (kind == None) return {};
  if (kind == Pointer) return thread.context.getLValueReferenceType(pointeeOf(iterator));
  const auto parts = partsOfIterator(thread, iterator);
  if (parts.empty() || kind == Discard) return {};
  if (kind == Counting || kind == Constant) return parts.back().type;
  if (kind == Reverse || kind == Permutation) return referenceOf(thread, parts.back().type);
  if (kind == Transform) {
    const FunctionDecl* function = transformerOf(thread, parts);
    return function != nullptr ? function->getReturnType() : QualType();
  }
  llvm::SmallVector<QualType, 4> elements;
  for (const Member& part : parts) elements.push_back(referenceOf(thread, part.type));
  if (llvm::any_of(elements, std::mem_fn(&QualType::isNull))) return {};
  return tupleOf(thread, templateArguments(iterator)[0].getAsType(), elements);
}

/// The instance of an operator template that the library's code asks for. The parser has skipped
/// that code, unless it is clang-tidy's.
const FunctionDecl* instanceFor(SymbolicThread& thread, clang::FunctionTemplateDecl& generic,
                                QualType functor, llvm::ArrayRef<FunctorArgument> arguments) {
  if (thread.unit.sema == nullptr)
    return llvm::hasSingleElement(generic.specializations()) ? *generic.spec_begin() : nullptr;
  const FunctionDecl& pattern = *generic.getTemplatedDecl();
  llvm::SmallVector<clang::Expr*, 4> values;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    QualType type = argument.operand.type;
    if (argument.kind == FunctorArgument::kElement) type = referenceOf(thread, type);
    if (argument.kind > FunctorArgument::kIndex && type.isNull() && index < pattern.getNumParams())
      type = pattern.getParamDecl(index)->getType();
    if (type.isNull() || type->isDependentType()) return nullptr;
    values.push_back(new (thread.context) clang::OpaqueValueExpr(
        generic.getLocation(), type.getNonReferenceType(), clang::Expr::getValueKindForType(type)));
  }
  FunctionDecl* instance = nullptr;
  clang::sema::TemplateDeductionInfo details(generic.getLocation());
  const auto result = thread.unit.sema->DeduceTemplateArguments(
      &generic, nullptr, values, instance, details, false, false, false, functor,
      clang::Expr::Classification::makeSimpleLValue(), false,
      [](llvm::ArrayRef<QualType>, bool) { return false; });
  if (result != clang::TemplateDeductionResult::Success) return nullptr;
  if (instance->getPointOfInstantiation().isInvalid())
    instance->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation,
                                            generic.getLocation());
  return instance;
}

bool takes(SymbolicThread& thread, const FunctionDecl& method,
           llvm::ArrayRef<FunctorArgument> arguments, QualType tag) {
  if (method.getNumParams() != arguments.size() || !method.hasAttr<clang::CUDADeviceAttr>())
    return false;
  const auto typeAt = [&](unsigned index) { return method.getParamDecl(index)->getType(); };
  if (!tag.isNull() && !thread.context.hasSameUnqualifiedType(typeAt(0).getNonReferenceType(), tag))
    return false;
  return llvm::all_of(llvm::enumerate(arguments), [&](const auto& entry) {
    const QualType type = typeAt(entry.index());
    const QualType value = type.getNonReferenceType();
    switch (entry.value().kind) {
      case FunctorArgument::kElement:
        return canBind(thread, entry.value().operand.type, type);
      case FunctorArgument::kData:  // It must not write to the element behind it.
        return !type->isLValueReferenceType() || value.isConstQualified();
      case FunctorArgument::kOwn:
        return true;
      default:
        return value->isArithmeticType();
    }
  });
}

/// Whether reading a `from` gives a `to` without a call.
bool converts(SymbolicThread& thread, QualType from, QualType to) {
  return thread.context.hasSameUnqualifiedType(from, to) ||
         (from->isScalarType() && to->isScalarType());
}

Operand bound(SymbolicThread& thread, const Operand& element, QualType type) {
  if (isThrustReference(type) && element.isPlace())
    return thread.scalar(element.address, type, element.source);
  if (thread.context.hasSameUnqualifiedType(element.type, type)) return element;
  return convertTo(thread, thread.load(element), type);
}

/// `*iterator`, for any kind but a zip. Permutations and transforms run their own reads.
std::optional<Operand> plainElementOf(LibraryCall& call, const Operand& iterator, QualType type) {
  SymbolicThread& thread = call.thread;
  const IteratorKind kind = iteratorKindOf(iterator.type);
  if (kind == Pointer) {
    const Term address = thread.term(advanced(thread, iterator, thread.pool.constant(0)));
    return SymbolicThread::place(address, pointeeOf(iterator.type), iterator.source);
  }
  const auto parts = partsOfIterator(thread, iterator.type);
  Operand last = parts.back().of(thread, iterator);
  if (kind == Counting || kind == Constant) return last;
  if (kind == Reverse)
    return elementOf(call, advanced(thread, last, thread.pool.constant(-1)), type);
  const Operand base = parts[0].of(thread, iterator);
  if (kind == Permutation) {
    const auto index = elementOf(call, base, thread.context.LongTy);
    return index ? elementOf(call, advanced(thread, last, thread.term(*index)), type) : index;
  }
  const FunctionDecl* function = kind == Transform ? transformerOf(thread, parts) : nullptr;
  const auto argument =
      function != nullptr && call.invoke
          ? elementOf(call, base, function->getParamDecl(0)->getType().getNonReferenceType())
          : std::nullopt;
  if (!argument) return std::nullopt;
  return call.invoke({.thread = thread,
                      .expression = call.expression,
                      .callee = function,
                      .self = last,
                      .arguments = {*argument},
                      .type = function->getReturnType()});
}

}  // namespace

const FunctionDecl* callOperatorFor(SymbolicThread& thread, QualType functor,
                                    llvm::ArrayRef<FunctorArgument> arguments, QualType tag) {
  const clang::CXXRecordDecl* record = functor->getAsCXXRecordDecl();
  if (!Types::hasLayout(record) || !isUsers(*record)) return nullptr;
  const auto candidates = callOperatorsOf(*record->getDefinition());
  if (candidates.empty() && record->getNumBases() == 1 && !record->isPolymorphic())
    return callOperatorFor(thread, record->bases_begin()->getType(), arguments, tag);
  const FunctionDecl* found = nullptr;
  for (clang::NamedDecl* candidate : candidates) {
    auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(candidate);
    const FunctionDecl* method = generic != nullptr
                                     ? instanceFor(thread, *generic, functor, arguments)
                                     : llvm::dyn_cast<FunctionDecl>(candidate);
    if (method == nullptr || !takes(thread, *method, arguments, tag)) continue;
    if (found != nullptr) return nullptr;
    found = method;
  }
  if (found == nullptr) return nullptr;
  if (thread.unit.instantiate && !found->isDefined() && found->isImplicitlyInstantiable())
    thread.unit.instantiate(*found);
  return found->hasBody() ? found->getDefinition() : nullptr;
}

bool canBind(SymbolicThread& thread, QualType iterator, QualType parameter) {
  const QualType type = parameter.getNonReferenceType();
  const IteratorKind kind = iteratorKindOf(iterator);
  if (kind == None || type->isDependentType()) return false;
  if (kind == Pointer)
    return isThrustReference(type) || converts(thread, pointeeOf(iterator), type);
  const auto parts = partsOfIterator(thread, iterator);
  if (parts.empty()) return false;
  switch (kind) {
    case Counting:
    case Constant:
      return converts(thread, parts.back().type, type);
    case Permutation:
      return canBind(thread, parts[0].type, thread.context.LongTy) &&
             canBind(thread, parts.back().type, type);
    case Reverse:
      return canBind(thread, parts[0].type, type);
    case Transform: {
      const FunctionDecl* function = transformerOf(thread, parts);
      return function != nullptr &&
             converts(thread, function->getReturnType().getNonReferenceType(), type);
    }
    case Zip:
      return llvm::equal(parts, tupleElements(thread, type), [&](Member part, Member element) {
        return canBind(thread, part.type, element.type);
      });
    default:
      return true;
  }
}

std::optional<Operand> elementOf(LibraryCall& call, const Operand& iterator, QualType type) {
  SymbolicThread& thread = call.thread;
  if (!canBind(thread, iterator.type, type)) return std::nullopt;
  const IteratorKind kind = iteratorKindOf(iterator.type);
  if (kind == Discard) return Operand{.type = type};
  if (kind != Zip) {
    const auto element = plainElementOf(call, iterator, type);
    return element ? std::optional(bound(thread, *element, type)) : element;
  }
  Operand tuple{.type = type, .source = iterator.source};
  for (const auto [part, member] :
       llvm::zip(partsOfIterator(thread, iterator.type), tupleElements(thread, type))) {
    const auto element =
        elementOf(call, part.of(thread, iterator), member.type.getNonReferenceType());
    if (!element) return element;
    overwrite(tuple.value, member.offset, thread.types.sizeOf(member.type),
              member.type->isReferenceType() ? scalarValue(thread.addressOf(*element), kPointerSize)
                                             : thread.load(*element).value);
  }
  return tuple;
}

llvm::SmallVector<Operand, 4> argumentsAt(LibraryCall& call, const FunctorCalls& calls,
                                          const Axes& numbers) {
  SymbolicThread& thread = call.thread;
  llvm::SmallVector<Operand, 4> operands;
  for (const auto [parameter, argument] : llvm::zip(calls.method->parameters(), calls.arguments)) {
    const QualType type = parameter->getType().getNonReferenceType();
    const Term number = numbers[argument.axis];
    std::optional<Operand> operand;
    if (argument.kind == FunctorArgument::kElement) {
      operand = elementOf(call, advanced(thread, argument.operand, number), type);
    } else if (argument.kind == FunctorArgument::kIndex) {
      const Term index = thread.term(argument.operand) + number;
      operand = type->isIntegerType()
                    ? thread.scalar(index, type)
                    : convertTo(thread, thread.scalar(index, argument.operand.type), type);
    } else if (argument.kind == FunctorArgument::kTrue) {
      operand = thread.scalar(thread.pool.boolean(true), type);
    } else {
      operand = thread.scalar(
          thread.run.groupValue(thread.run.keyOf(parameter), {}, kData, thread.types.rangeOf(type)),
          type);
    }
    operands.push_back(operand.value_or(thread.unknown(calls.call, type, "an iterator")));
  }
  return operands;
}

void storeElement(LibraryCall& call, const Operand& iterator, const Operand& value) {
  SymbolicThread& thread = call.thread;
  const IteratorKind kind = iteratorKindOf(iterator.type);
  if (kind == Discard) return;
  if (kind == Zip) {
    for (const auto [part, member] :
         llvm::zip(partsOfIterator(thread, iterator.type), tupleElements(thread, value.type)))
      storeElement(call, part.of(thread, iterator), member.of(thread, value));
    return;
  }
  // A permutation's own element would be converted, and so be no place.
  if (kind == Permutation || kind == Reverse) {
    const auto parts = partsOfIterator(thread, iterator.type);
    const auto index = kind == Reverse
                           ? std::nullopt
                           : elementOf(call, parts[0].of(thread, iterator), thread.context.LongTy);
    const Term steps = index ? thread.term(*index) : thread.pool.constant(-1);
    return storeElement(call, advanced(thread, parts.back().of(thread, iterator), steps), value);
  }
  if (const auto target = plainElementOf(call, iterator, value.type))
    thread.store(*target, convertTo(thread, value, target->type).value, call.expression);
}

}  // namespace crl
