#include "frontend/lowering/assertions.h"
#include "frontend/lowering/interpreter.h"
#include "frontend/machine/operators.h"
#include "model/arithmetic.h"

namespace crl {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

Operand Interpreter::assign(const Operand& target, const Operand& value, const Expr* statement) {
  const Operand converted = convertTo(machine_, value, target.type);
  if (observer_ != nullptr && target.isPlace()) observer_->noteAccess(target, true);
  machine_.store(target, converted.value, statement);
  // Reading the result of an assignment does not read shared memory again.
  return target.isPlace() && machine_.memory.isPrivate(target.address) ? target : converted;
}

Operand Interpreter::applyUnary(clang::UnaryOperatorKind kind, const Expr* operand,
                                const Expr* whole) {
  const Operand inner = evaluate(operand);
  if (kind == clang::UO_Deref) return machine_.pointee(inner, whole);
  if (kind == clang::UO_AddrOf) {
    Operand pointer =
        machine_.scalar(machine_.addressOf(inner), machine_.context.getPointerType(inner.type));
    pointer.inBounds = inner.inBounds;
    return pointer;
  }
  Operand value = machine_.load(inner);
  const auto number = [&](std::int64_t n) {
    const Operand integer = machine_.scalar(machine_.pool.constant(n), machine_.context.IntTy);
    return value.type->isPointerType() ? integer : convertTo(machine_, integer, value.type);
  };
  if (clang::UnaryOperator::isIncrementDecrementOp(kind)) {
    const auto step = clang::UnaryOperator::isIncrementOp(kind) ? clang::BO_Add : clang::BO_Sub;
    const Operand next =
        assign(inner, applyBinary(machine_, step, value, number(1), value.type, whole), whole);
    return clang::UnaryOperator::isPostfix(kind) ? value : next;
  }
  switch (kind) {
    case clang::UO_LNot:
      return machine_.scalar(!crl::conditionOf(machine_, value), machine_.context.BoolTy);
    case clang::UO_Minus:
      return applyBinary(machine_, clang::BO_Sub, number(0), value, value.type, whole);
    case clang::UO_Not:
      return convertTo(machine_, machine_.scalar(-machine_.term(value) - 1, value.type),
                       value.type);
    default:
      return value;
  }
}

Operand Interpreter::VisitUnaryOperator(const clang::UnaryOperator* unary) {
  return applyUnary(unary->getOpcode(), unary->getSubExpr(), unary);
}

Operand Interpreter::applyOperator(clang::BinaryOperatorKind kind, const Expr* left,
                                   const Expr* right, const Expr* whole) {
  if (kind == clang::BO_Comma) {
    evaluate(left);
    return evaluate(right);
  }
  if (clang::BinaryOperator::isLogicalOp(kind)) {
    const bool isAnd = kind == clang::BO_LAnd;
    const Term first = conditionOf(left);
    Term second = machine_.pool.boolean(isAnd);
    run_.branch(isAnd ? first : !first, [&] { second = conditionOf(right); }, [] {});
    return machine_.scalar(isAnd ? first && second : first || second, machine_.context.BoolTy);
  }
  if (!clang::BinaryOperator::isAssignmentOp(kind)) {
    const Operand a = valueOf(left);
    return applyBinary(machine_, kind, a, valueOf(right), whole->getType(), whole);
  }
  Operand value = valueOf(right);
  const Operand target = evaluate(left);
  if (kind != clang::BO_Assign) {
    const auto* compound = dyn_cast<clang::CompoundAssignOperator>(whole);
    const QualType type = compound != nullptr ? compound->getComputationLHSType() : target.type;
    const Operand old = convertTo(machine_, machine_.load(target), type);
    value = applyBinary(machine_, clang::BinaryOperator::getOpForCompoundAssignment(kind), old,
                        value, type, whole);
  }
  return assign(target, value, whole);
}

Operand Interpreter::VisitBinaryOperator(const clang::BinaryOperator* binary) {
  if (binary->isPtrMemOp()) return VisitStmt(binary);
  return applyOperator(binary->getOpcode(), binary->getLHS(), binary->getRHS(), binary);
}

Operand Interpreter::VisitAbstractConditionalOperator(
    const clang::AbstractConditionalOperator* choice) {
  return evaluateChoice(choice, choice->isGLValue() && !choice->isTypeDependent());
}

Operand Interpreter::evaluateChoice(const clang::AbstractConditionalOperator* choice,
                                    bool staysPlace) {
  if (const auto* shared = dyn_cast<clang::BinaryConditionalOperator>(choice)) {
    const Operand common = evaluate(shared->getCommon());
    frame_->opaqueValues[shared->getOpaqueValue()] = common;
  }
  Term condition = conditionOf(choice->getCond());
  if (isAssertion(*choice)) condition = noteAssertion(machine_, condition, *choice->getCond());
  std::optional<Operand> sides[2];
  const auto side = [&](std::size_t index, const Expr* expression) {
    Operand operand = staysPlace ? evaluate(expression) : valueOf(expression);
    if (staysPlace) operand.address = machine_.addressOf(operand);
    if (!run_.isDead()) sides[index] = std::move(operand);
  };
  run_.branch(
      condition, [&] { side(0, choice->getTrueExpr()); }, [&] { side(1, choice->getFalseExpr()); });
  if (!sides[0] || !sides[1]) return sides[0].value_or(sides[1].value_or(Operand{}));
  if (sides[0]->isPlace()) {
    return Machine::place(ite(condition, sides[0]->address, sides[1]->address), sides[0]->type,
                          choice);
  }
  return {.type = sides[0]->type, .value = choose(condition, sides[0]->value, sides[1]->value)};
}

Operand Interpreter::castToBase(const clang::CastExpr& cast, Operand object) {
  const bool isUp = cast.getCastKind() != clang::CK_BaseToDerived;
  const auto recordOf = [](QualType type) {
    return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  };
  const clang::CXXRecordDecl* derived =
      recordOf(isUp ? cast.getSubExpr()->getType() : cast.getType());
  std::int64_t offset = 0;
  for (const clang::CXXBaseSpecifier* step : cast.path()) {
    const clang::CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
    offset += machine_.types.offsetOfBase(derived, base);
    derived = base;
  }
  if (!isUp) offset = -offset;
  if (cast.getType()->isPointerType())
    return machine_.scalar(machine_.term(object) + offset, cast.getType());
  object.address = machine_.addressOf(object) + offset;
  object.type = cast.getType();
  return object;
}

Operand Interpreter::VisitCastExpr(const clang::CastExpr* cast) {
  const auto* choice = dyn_cast<clang::ConditionalOperator>(cast->getSubExpr()->IgnoreParens());
  if (choice != nullptr && cast->getCastKind() == clang::CK_LValueToRValue)
    return evaluateChoice(choice, false);
  if (cast->getCastKind() == clang::CK_ToVoid) {
    discard(cast->getSubExpr());
    return {};
  }
  Operand inner = evaluate(cast->getSubExpr());
  switch (cast->getCastKind()) {
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
    case clang::CK_BaseToDerived:
      return castToBase(*cast, std::move(inner));
    case clang::CK_LValueToRValue:
    case clang::CK_ArrayToPointerDecay:
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_BuiltinFnToFnPtr:
      return read(inner);
    case clang::CK_LValueToRValueBitCast:
      return {.value = machine_.load(inner).value};
    default:
      break;
  }
  const auto* written = dyn_cast<clang::ExplicitCastExpr>(cast);
  const bool toReference = written != nullptr && written->getTypeAsWritten()->isReferenceType();
  if (inner.isPlace() && (toReference || (cast->isGLValue() && !cast->isTypeDependent()))) {
    inner.type = cast->getType();
    return inner;
  }
  return convertTo(machine_, machine_.load(inner), cast->getType());
}

}  // namespace crl
