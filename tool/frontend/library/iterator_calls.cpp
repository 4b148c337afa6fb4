// The functions and operators of Thrust's iterators, references and tuples.
#include <clang/AST/DeclCXX.h>

#include "frontend/census/code.h"
#include "frontend/library/functor_calls.h"
#include "frontend/library/iterators.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using clang::QualType;
using enum IteratorKind;
using Operands = llvm::SmallVector<Operand, 4>;
using Result = std::optional<Operand>;

/// Free operators see only a base class, which names the iterator as its first argument.
Operand asIterator(Operand operand) {
  if (recordName(operand.type) == "iterator_facade" ||
      recordName(operand.type) == "iterator_adaptor")
    operand.type = templateArguments(operand.type)[0].getAsType();
  return operand;
}

Operand referent(SymbolicThread& thread, const Operand& reference, const clang::Expr* source) {
  const QualType element = pointeeOf(reference.type);
  const Term bits = thread.term(reference);
  return SymbolicThread::place(thread.origins.asPointer(bits, element, reference.source), element,
                               source);
}

/// Puts `values` into the `members` of the call's result.
Result assembled(LibraryCall& call, llvm::ArrayRef<Member> members,
                 llvm::ArrayRef<Operand> values) {
  SymbolicThread& thread = call.thread;
  if (members.size() != values.size() || members.empty()) return std::nullopt;
  Value whole;
  for (const auto [member, value] : llvm::zip(members, values)) {
    const bool isReference = member.type->isReferenceType();
    if (!isReference && recordName(member.type) != recordName(value.type)) return std::nullopt;
    overwrite(whole, member.offset, thread.types.sizeOf(member.type),
              isReference ? scalarValue(thread.addressOf(value), kPointerSize)
                          : convertTo(thread, thread.load(value), member.type).value);
  }
  return call.result(std::move(whole));
}

Result makeIterator(LibraryCall& call, Operands values) {
  SymbolicThread& thread = call.thread;
  const IteratorKind kind = iteratorKindOf(call.type);
  if (values.empty()) return std::nullopt;
  auto parts = partsOfIterator(thread, call.type);
  const Operand first = thread.load(values[0]);
  const bool isSameKind =
      kind == Pointer ? iteratorKindOf(first.type) == Pointer
                      : kind != Reverse && (recordName(first.type) == recordName(call.type) ||
                                            (kind == Zip && recordName(first.type) == "tuple"));
  if (values.size() == 1 && isSameKind &&
      thread.types.sizeOf(first.type) == thread.types.sizeOf(call.type))
    return call.result(first.value);
  if (kind == Pointer) return std::nullopt;
  if (kind == Permutation) std::ranges::reverse(values);
  if (kind == Constant && !parts.empty()) parts.erase(parts.begin());
  return assembled(call, parts, values);
}

Result useTuple(LibraryCall& call, bool makes) {
  SymbolicThread& thread = call.thread;
  if (makes) return assembled(call, tupleElements(thread, call.type), call.arguments);
  if (call.name != "get" || call.self || call.arguments.size() != 1) return std::nullopt;
  const auto elements = tupleElements(thread, call.arguments[0].type);
  const auto index = call.templateInteger(0);
  if (!index || *index >= std::ssize(elements)) return std::nullopt;
  const Member& element = elements[*index];
  Operand place = SymbolicThread::place(thread.addressOf(call.arguments[0]) + element.offset,
                                        element.type, call.expression);
  if (!element.type->isReferenceType()) return place;
  place.type = thread.context.getPointerType(element.type.getNonReferenceType());
  return thread.pointee(place, call.expression);
}

Result useReference(LibraryCall& call, const Operands& operands) {
  SymbolicThread& thread = call.thread;
  const clang::OverloadedOperatorKind kind = call.callee->getOverloadedOperator();
  Operand target = referent(thread, operands[0], operands[0].source);
  if (kind == clang::OO_Amp) return call.result(target.address);
  if (thread.run.onHost) return std::nullopt;  // There each access is a copy.
  if (call.name == "raw_reference_cast") return target;
  if (llvm::isa<clang::CXXConversionDecl>(call.callee)) return thread.load(target);
  const bool steps = kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus;
  if (!steps && (!clang::CXXOperatorCallExpr::isAssignmentOp(kind) || operands.size() != 2))
    return std::nullopt;
  Operand value =
      steps ? thread.scalar(thread.pool.constant(1), thread.context.IntTy) : operands[1];
  if (isThrustReference(value.type)) value = referent(thread, value, value.source);
  value = convertTo(thread, thread.load(value), target.type);
  Operand old;
  if (kind != clang::OO_Equal) {
    const auto operation = steps ? (kind == clang::OO_PlusPlus ? clang::BO_Add : clang::BO_Sub)
                                 : clang::BinaryOperator::getOpForCompoundAssignment(
                                       clang::BinaryOperator::getOverloadedOpcode(kind));
    old = thread.load(target);
    value = applyBinary(thread, operation, old, value, target.type, call.expression);
  }
  thread.store(target, value.value, call.expression);
  return steps && operands.size() == 2 ? old : operands[0];
}

/// `*iterator`, in the form that the call returns.
Result dereference(LibraryCall& call, const Operand& iterator) {
  SymbolicThread& thread = call.thread;
  const QualType type = call.type.getNonReferenceType();
  if (thread.run.onHost && iteratorKindOf(iterator.type) != Pointer) return std::nullopt;
  Result element = elementOf(call, iterator, type);
  if (!element) return element;
  element->source = call.expression;
  return call.type->isReferenceType() ? *element : thread.load(*element);
}

Result useIterator(LibraryCall& call, Operands operands) {
  SymbolicThread& thread = call.thread;
  const clang::OverloadedOperatorKind kind = call.callee->getOverloadedOperator();
  const llvm::StringRef name = call.name;
  const Operand iterator = thread.load(operands[0]);
  const Term one = thread.pool.constant(1);
  if (operands.size() == 2 && iteratorKindOf(operands[1].type) != None) {
    const Term steps = distance(thread, thread.load(operands[1]), iterator);
    if (!steps.exists()) return std::nullopt;
    if (kind == clang::OO_Minus) return call.result(steps);
    if (name == "distance") return call.result(-steps);
    if (!clang::CXXOperatorCallExpr::isComparisonOp(kind)) return std::nullopt;
    const auto number = [&](Term term) { return thread.scalar(term, thread.context.LongTy); };
    return applyBinary(thread, clang::BinaryOperator::getOverloadedOpcode(kind), number(steps),
                       number(thread.pool.constant(0)), call.type, call.expression);
  }
  if (operands.size() == 1 && kind == clang::OO_Star) return dereference(call, iterator);
  if (operands.size() == 1 && iteratorKindOf(iterator.type) == Pointer &&
      (kind == clang::OO_Arrow ||
       llvm::is_contained({"get", "base", "raw_pointer_cast", "device_pointer_cast"}, name)))
    return call.result(advanced(thread, iterator, thread.pool.constant(0)).value);
  const bool steps = kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus;
  if (!steps && (operands.size() != 2 || !operands[1].type->isIntegerType())) return std::nullopt;
  const Term amount = steps ? one : thread.term(operands[1]);
  Operand moved = advanced(thread, iterator,
                           name.starts_with("operator-") || name == "prev" ? -amount : amount);
  if (kind == clang::OO_Subscript) return dereference(call, moved);
  if (llvm::is_contained({"operator+", "operator-", "next", "prev"}, name)) return moved;
  if (!steps && !llvm::is_contained({"operator+=", "operator-=", "advance"}, name))
    return std::nullopt;
  thread.store(operands[0], moved.value, call.expression);
  return steps && operands.size() == 2 ? iterator : operands[0];
}

}  // namespace

std::optional<Operand> callIteratorFunction(LibraryCall& call) {
  const llvm::StringRef library = libraryOf(*call.callee);
  if ((library != "thrust" && library != "cuda") || call.type->isDependentType())
    return std::nullopt;
  const bool makes = llvm::isa<clang::CXXConstructorDecl>(call.callee) ||
                     llvm::StringRef(call.name).starts_with("make_");
  if (Result result = useTuple(call, makes)) return result;
  Operands operands;
  if (call.self) operands.push_back(asIterator(*call.self));
  for (const Operand& argument : call.arguments) operands.push_back(asIterator(argument));
  if (makes) return iteratorKindOf(call.type) != None ? makeIterator(call, operands) : std::nullopt;
  if (operands.empty() || operands.size() > 2) return std::nullopt;
  if (isThrustReference(operands[0].type)) return useReference(call, operands);
  if (call.name == "operator+" && operands[0].type->isIntegerType()) std::ranges::reverse(operands);
  const bool isThrusts = library == "thrust" || operands[0].type->isRecordType();
  return isThrusts && iteratorKindOf(operands[0].type) != None ? useIterator(call, operands)
                                                               : std::nullopt;
}

}  // namespace crl
