#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/xxhash.h>

#include "frontend/library/effects.h"
#include "frontend/lowering/interpreter.h"
#include "frontend/machine/constants.h"
#include "frontend/machine/operators.h"
#include "frontend/source/source_location.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

namespace {

/// The expression that a mere wrapper stands for, or null.
const Expr* wrappedBy(const clang::Stmt* node) {
  if (const auto* e = dyn_cast<clang::ParenExpr>(node)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::FullExpr>(node)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::CXXBindTemporaryExpr>(node)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(node))
    return e->getReplacement();
  if (const auto* e = dyn_cast<clang::CXXDefaultArgExpr>(node)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::CXXDefaultInitExpr>(node)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::CXXRewrittenBinaryOperator>(node))
    return e->getSemanticForm();
  if (const auto* e = dyn_cast<clang::CompoundLiteralExpr>(node)) return e->getInitializer();
  if (const auto* e = dyn_cast<clang::OpaqueValueExpr>(node)) return e->getSourceExpr();
  if (const auto* e = dyn_cast<clang::ArrayInitLoopExpr>(node)) return e->getCommonExpr();
  const auto* list = dyn_cast<clang::ParenListExpr>(node);
  return list != nullptr && list->getNumExprs() == 1 ? list->getExpr(0) : nullptr;
}

std::optional<Operand> operandOf(std::optional<Value> value, const Expr* source) {
  if (!value) return std::nullopt;
  return Operand{.type = source->getType(), .source = source, .value = std::move(*value)};
}

}  // namespace

Operand Interpreter::evaluate(const Expr* expression) {
  const QualType type =
      expression->getType().isNull() ? machine_.context.DependentTy : expression->getType();
  if (run_.isDead() || !enterNesting()) return {.type = type, .source = expression};
  const llvm::scope_exit leave([&] { --nesting_; });
  Operand result = Visit(expression);
  if (result.type.isNull()) result.type = type;
  if (result.source == nullptr) result.source = expression;
  return result;
}

Term Interpreter::conditionOf(const Expr* expression) {
  return crl::conditionOf(machine_, valueOf(expression));
}

std::optional<Operand> Interpreter::constantOf(const Expr* expression) {
  Expr::EvalResult result;
  if (expression->isValueDependent() || !Types::hasLayout(expression->getType()) ||
      !expression->EvaluateAsRValue(result, machine_.context) || result.HasSideEffects) {
    return std::nullopt;
  }
  return operandOf(constantValue(machine_, result.Val, expression->getType()), expression);
}

Operand Interpreter::VisitIntegerLiteral(const clang::IntegerLiteral* literal) {
  const QualType type = literal->getType();
  const llvm::APSInt number(literal->getValue(), type->isUnsignedIntegerType());
  return machine_.scalar(machine_.pool.constant(number.extOrTrunc(64).getSExtValue()), type);
}

Operand Interpreter::VisitConstantExpr(const clang::ConstantExpr* constant) {
  const auto known = operandOf(
      constantValue(machine_, constant->getAPValueResult(), constant->getType()), constant);
  return known ? *known : evaluate(constant->getSubExpr());
}

Operand Interpreter::VisitStmt(const clang::Stmt* statement) {
  const auto* expression = llvm::cast<Expr>(statement);
  if (const auto* opaque = dyn_cast<clang::OpaqueValueExpr>(expression)) {
    const auto bound = frame_->opaqueValues.find(opaque);
    if (bound != frame_->opaqueValues.end()) return bound->second;
  }
  if (const Expr* inner = wrappedBy(expression)) return evaluate(inner);
  const QualType type =
      expression->getType().isNull() ? machine_.context.DependentTy : expression->getType();
  if (llvm::isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr,
                clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr>(expression)) {
    return machine_.scalar(machine_.pool.constant(0), type);
  }
  if (llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(expression)) {
    return Machine::place(machine_.memory.allocate(expression, 1), type, expression);
  }
  if (llvm::isa<clang::CXXThrowExpr>(expression)) {
    run_.require(machine_.pool.boolean(false));
    return {};
  }
  const bool isBroken = llvm::isa<clang::RecoveryExpr>(expression);
  if (!isBroken && !llvm::isa<clang::CXXNewExpr>(expression)) {
    if (const auto constant = constantOf(expression)) return *constant;
  }
  if (!isBroken && expression->isValueDependent() && expression->children().empty()) {
    const Symbol symbol{.role = Role::Parameter,
                        .name = "a constant that no instantiation gives",
                        .traits = kApproximate};
    const StepKey key = llvm::hash_value(textOf(expression->getSourceRange(), machine_.context));
    return machine_.scalar(machine_.pool.apply(run_.symbolAt(key, symbol)), type);
  }
  LibraryCall call{.machine = machine_, .expression = expression, .type = type};
  if (!llvm::isa<clang::UnaryExprOrTypeTraitExpr>(expression)) {
    for (const clang::Stmt* child : expression->children()) {
      if (const auto* part = llvm::dyn_cast_or_null<Expr>(child))
        call.arguments.push_back(evaluate(part));
    }
  }
  return isBroken ? callUnknown(call, "it holds code that does not compile")
                  : effects::unknown(call);
}

Operand Interpreter::templateConstant(const clang::NonTypeTemplateParmDecl& parameter,
                                      const Expr* source) {
  Term& term = templateConstants_[&parameter];
  if (!term.exists()) {
    term = machine_.pool.variable(
        {.role = Role::Parameter,
         .name = "the template parameter '" + parameter.getNameAsString() + "'",
         .range = machine_.types.rangeOf(parameter.getType()),
         .traits = kApproximate});
  }
  return machine_.scalar(term, parameter.getType(), source);
}

Operand Interpreter::variable(const clang::ValueDecl& declaration, const Expr* source) {
  // A closure without a layout has no captures, so its body looks in the frames around it.
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    const auto found = frame->variables.find(&declaration);
    if (found == frame->variables.end()) continue;
    Operand result = found->second;
    result.source = source;
    return result;
  }
  const auto* named = dyn_cast<clang::VarDecl>(&declaration);
  if (named == nullptr)
    return machine_.unknown(source, source->getType(), "a name that is not a variable");
  const Expr* initial = named->getAnyInitializer();
  const bool isDependentConstant = named->getType().isConstQualified() && initial != nullptr &&
                                   initial->isValueDependent() && !named->hasLocalStorage();
  return isDependentConstant ? valueOf(initial) : machine_.global(*named, source);
}

Operand Interpreter::VisitDeclRefExpr(const clang::DeclRefExpr* reference) {
  const clang::ValueDecl* declaration = reference->getDecl();
  if (reference->isNonOdrUse() == clang::NOUR_Constant && reference->getType()->isScalarType()) {
    const auto* named = dyn_cast<clang::VarDecl>(declaration);
    if (auto known = named ? operandOf(constantValue(machine_, *named), reference) : std::nullopt)
      return std::move(*known);
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
    return Machine::place(machine_.functionAddress(*function), function->getType(), reference);
  }
  if (const auto* parameter = dyn_cast<clang::NonTypeTemplateParmDecl>(declaration)) {
    return templateConstant(*parameter, reference);
  }
  if (llvm::isa<clang::EnumConstantDecl, clang::TemplateParamObjectDecl>(declaration)) {
    return VisitStmt(reference);
  }
  const auto* binding = dyn_cast<clang::BindingDecl>(declaration);
  if (binding != nullptr && binding->getBinding() != nullptr &&
      !frame_->variables.contains(binding)) {
    return evaluate(binding->getBinding());
  }
  return variable(*declaration, reference);
}

Operand Interpreter::VisitCXXThisExpr(const clang::CXXThisExpr* self) {
  return frame_->self.exists()
             ? machine_.scalar(frame_->self, self->getType())
             : machine_.unknown(self, self->getType(), "an object that is not known");
}

Operand Interpreter::VisitMemberExpr(const clang::MemberExpr* member) {
  Operand object = evaluate(member->getBase());
  if (member->isArrow()) object = machine_.pointee(object, member);
  if (const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl())) {
    return machine_.member(std::move(object), *field, member);
  }
  if (const auto* named = dyn_cast<clang::VarDecl>(member->getMemberDecl()))
    return variable(*named, member);
  return constantOf(member).value_or(
      machine_.unknown(member, member->getType(), "a pointer to a method"));
}

Operand Interpreter::unresolvedMember(Operand object, clang::DeclarationName name,
                                      const Expr* source) {
  const clang::CXXRecordDecl* record = object.type->getAsCXXRecordDecl();
  if (const auto* id = object.type->getAs<clang::TemplateSpecializationType>(); id && !record) {
    const auto* pattern =
        llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(id->getTemplateName().getAsTemplateDecl());
    if (pattern != nullptr) record = pattern->getTemplatedDecl();
  }
  if (record != nullptr && record->hasDefinition()) {
    const auto* field = record->getDefinition()->lookup(name).find_first<clang::FieldDecl>();
    if (field != nullptr &&
        (Types::hasLayout(record) || !machine_.memory.isPrivate(machine_.addressOf(object)))) {
      return machine_.member(std::move(object), *field, source);
    }
  }
  if (object.isPlace() && !machine_.memory.isPrivate(object.address)) {
    object.type = machine_.context.DependentTy;
    object.isApproximate = true;
    object.source = source;
    return object;
  }
  // Each name gets a word of its own, far past the object's other bytes.
  constexpr std::int64_t kNames = 1 << 16;
  const auto slot = static_cast<std::int64_t>(llvm::xxh3_64bits(name.getAsString()) % kNames);
  const Term whole = machine_.term(object);
  const Term part = partOf(whole, machine_.pool.constant(slot * 8), 8);
  return machine_.scalar(
      whole.is(Role::Parameter)
          ? part
          : run_.unknown(run_.keyOf(source), "a member of a type that no instantiation gives"),
      machine_.context.DependentTy, source);
}

Operand Interpreter::VisitCXXDependentScopeMemberExpr(
    const clang::CXXDependentScopeMemberExpr* member) {
  if (member->isImplicitAccess())
    return machine_.unknown(member, member->getType(), "a member that no instantiation gives");
  Operand object = evaluate(member->getBase());
  if (member->isArrow()) object = machine_.pointee(object, member);
  return unresolvedMember(std::move(object), member->getMember(), member);
}

Term Interpreter::strideOf(QualType element) {
  const clang::ArrayType* array = machine_.context.getAsArrayType(element);
  const auto* dependent = llvm::dyn_cast_or_null<clang::DependentSizedArrayType>(array);
  if (dependent == nullptr || dependent->getSizeExpr() == nullptr) {
    return machine_.pool.constant(machine_.types.sizeOf(element));
  }
  return machine_.term(evaluate(dependent->getSizeExpr())) * strideOf(array->getElementType());
}

Operand Interpreter::subscript(const Expr* base, const Expr* index, const Expr* whole) {
  Operand pointer = valueOf(base);
  Operand position = valueOf(index);
  if (position.type->isPointerType()) std::swap(pointer, position);
  Operand element = machine_.pointee(pointer, whole);
  const Term steps = machine_.term(position);
  const Term start = element.address;
  element.address = start + steps * strideOf(element.type);
  const auto promise = [&](Term inside) {
    element.inBounds = element.inBounds.exists() ? element.inBounds && inside : inside;
  };
  // An index is clamped to keep it inside, so the limit is not negative.
  const Polynomial parts(steps);
  for (const Monomial& part : parts.monomials()) {
    const Term term = part.term;
    if (term.is(Op::Ite) && term.has(kThread) &&
        (term[1]->range.low < 0) != (term[2]->range.low < 0) && term == minimum(term[1], term[2])) {
      promise(ge(term, 0));
    }
  }
  const clang::ConstantArrayType* array =
      machine_.context.getAsConstantArrayType(base->IgnoreParenImpCasts()->getType());
  if (array == nullptr || array->getSExtSize() <= 1 || steps.is(Op::Constant)) return element;
  if (!machine_.memory.isPrivate(start)) {
    promise(ge(steps, 0) && lt(steps, array->getSExtSize()));
  } else if (const auto targets = targetsOf(start); targets.size() == 1) {
    element.window =
        targets[0].offset->range + Interval{0, machine_.types.sizeOf(QualType(array, 0))};
  }
  return element;
}

Operand Interpreter::VisitArraySubscriptExpr(const clang::ArraySubscriptExpr* element) {
  return subscript(element->getLHS(), element->getRHS(), element);
}

Operand Interpreter::assign(const Operand& target, const Operand& value, const Expr* statement) {
  const Operand converted = convertTo(machine_, value, target.type);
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
  const Term condition = conditionOf(choice->getCond());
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
      return machine_.load(inner);
    case clang::CK_ToVoid:
      return {};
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

Operand Interpreter::VisitPseudoObjectExpr(const clang::PseudoObjectExpr* property) {
  const auto* reference =
      dyn_cast<clang::MSPropertyRefExpr>(property->getSyntacticForm()->IgnoreParens());
  if (reference == nullptr) return machine_.unknown(property, property->getType(), "a property");
  return VisitMSPropertyRefExpr(reference);
}

/// Clang declares the members of threadIdx and its kin as properties.
Operand Interpreter::VisitMSPropertyRefExpr(const clang::MSPropertyRefExpr* property) {
  static constexpr std::array kVectors = {"__cuda_builtin_threadIdx_t", "__cuda_builtin_blockIdx_t",
                                          "__cuda_builtin_blockDim_t", "__cuda_builtin_gridDim_t"};
  const QualType type = machine_.context.UnsignedIntTy;
  const auto* vector = llvm::find(kVectors, recordName(property->getBaseExpr()->getType()));
  if (vector == kVectors.end()) return machine_.unknown(property, type, "a property");
  const int axis = property->getPropertyDecl()->getName()[0] - 'x';
  return machine_.scalar(
      effects::builtIn(machine_, static_cast<int>(vector - kVectors.begin()), axis), type);
}

Operand Interpreter::VisitStmtExpr(const clang::StmtExpr* block) {
  const clang::CompoundStmt& body = *block->getSubStmt();
  for (const clang::Stmt* statement : body.body()) {
    const auto* last = statement == body.body_back() ? dyn_cast<Expr>(statement) : nullptr;
    if (last != nullptr) return valueOf(last);
    execute(statement);
  }
  return {};
}

}  // namespace crl
