#include "frontend/interpreter/assertions.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

Operand Interpreter::assign(const Operand& target, const Operand& value, const Expr* statement) {
  const Operand converted = convertTo(thread_, value, target.type);
  if (observer_ != nullptr && target.isPlace()) observer_->noteAccess(target, true);
  thread_.store(target, converted.value, statement);
  // Reading the result of an assignment does not read shared memory again.
  return target.isPlace() && thread_.memory.isPrivate(target.address) ? target : converted;
}

Operand Interpreter::applyUnary(clang::UnaryOperatorKind kind, const Expr* operand,
                                const Expr* whole) {
  const Operand inner = evaluate(operand);
  if (kind == clang::UO_Deref) return thread_.pointee(inner, whole);
  if (kind == clang::UO_AddrOf) {
    Operand pointer =
        thread_.scalar(thread_.addressOf(inner), thread_.context.getPointerType(inner.type));
    pointer.inBounds = inner.inBounds;
    return pointer;
  }
  Operand value = thread_.load(inner);
  const auto number = [&](std::int64_t n) {
    const Operand integer = thread_.scalar(thread_.pool.constant(n), thread_.context.IntTy);
    return value.type->isPointerType() ? integer : convertTo(thread_, integer, value.type);
  };
  if (clang::UnaryOperator::isIncrementDecrementOp(kind)) {
    const auto step = clang::UnaryOperator::isIncrementOp(kind) ? clang::BO_Add : clang::BO_Sub;
    const Operand next =
        assign(inner, applyBinary(thread_, step, value, number(1), value.type, whole), whole);
    return clang::UnaryOperator::isPostfix(kind) ? value : next;
  }
  switch (kind) {
    case clang::UO_LNot:
      return thread_.scalar(!crl::conditionOf(thread_, value), thread_.context.BoolTy);
    case clang::UO_Minus:
      return applyBinary(thread_, clang::BO_Sub, number(0), value, value.type, whole);
    case clang::UO_Not:
      return convertTo(thread_, thread_.scalar(-thread_.term(value) - 1, value.type), value.type);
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
    Term second = thread_.pool.boolean(isAnd);
    run_.branch(isAnd ? first : !first, [&] { second = conditionOf(right); }, [] {});
    return thread_.scalar(isAnd ? first && second : first || second, thread_.context.BoolTy);
  }
  if (!clang::BinaryOperator::isAssignmentOp(kind)) {
    const Operand a = valueOf(left);
    return applyBinary(thread_, kind, a, valueOf(right), whole->getType(), whole);
  }
  Operand value = valueOf(right);
  const Operand target = evaluate(left);
  if (kind != clang::BO_Assign) {
    const auto* compound = dyn_cast<clang::CompoundAssignOperator>(whole);
    const QualType type = compound != nullptr ? compound->getComputationLHSType() : target.type;
    const Operand old = convertTo(thread_, thread_.load(target), type);
    value = applyBinary(thread_, clang::BinaryOperator::getOpForCompoundAssignment(kind), old,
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
  if (isAssertion(*choice)) condition = noteAssertion(thread_, condition, *choice->getCond());
  std::optional<Operand> sides[2];
  const auto side = [&](std::size_t index, const Expr* expression) {
    Operand operand = staysPlace ? evaluate(expression) : valueOf(expression);
    if (staysPlace) operand.address = thread_.addressOf(operand);
    if (!run_.isDead()) sides[index] = std::move(operand);
  };
  run_.branch(
      condition, [&] { side(0, choice->getTrueExpr()); }, [&] { side(1, choice->getFalseExpr()); });
  if (!sides[0] || !sides[1]) return sides[0].value_or(sides[1].value_or(Operand{}));
  if (sides[0]->isPlace()) {
    return SymbolicThread::place(ite(condition, sides[0]->address, sides[1]->address),
                                 sides[0]->type, choice);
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
    offset += thread_.types.offsetOfBase(derived, base);
    derived = base;
  }
  if (!isUp) offset = -offset;
  if (cast.getType()->isPointerType())
    return thread_.scalar(thread_.term(object) + offset, cast.getType());
  object.address = thread_.addressOf(object) + offset;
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
      return {.value = thread_.load(inner).value};
    default:
      break;
  }
  const auto* written = dyn_cast<clang::ExplicitCastExpr>(cast);
  const bool toReference = written != nullptr && written->getTypeAsWritten()->isReferenceType();
  if (inner.isPlace() && (toReference || (cast->isGLValue() && !cast->isTypeDependent()))) {
    inner.type = cast->getType();
    return inner;
  }
  return convertTo(thread_, thread_.load(inner), cast->getType());
}

}  // namespace crl
