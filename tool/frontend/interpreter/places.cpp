#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/xxhash.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/thread/constants.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;

namespace {

/// A pointer to the start of a thread's row, such as `rows[threadIdx.x]`, has lost the extent that
/// the row was declared with. Gives the condition that `bytes` on from `start` is inside it.
Term staysInRow(Term start, Term bytes, const KernelModel& model) {
  const Term always = model.pool->boolean(true);
  if (!start.has(kThread) || bytes.has(kThread) || !bytes.has(kParameter | kCounter)) return always;
  const auto targets = targetsOf(start);
  if (targets.size() != 1 || !targets[0].base.exists()) return always;
  const Object& object = model.objects[targets[0].object()];
  const std::int64_t row = object.inner.empty() ? 0 : object.elementSize * object.inner.back();
  if (row <= object.elementSize || !mod(targets[0].offset, row).equals(0)) return always;
  const auto leavesRow = [&](const Monomial& m) { return std::abs(m.coefficient) >= row; };
  const Polynomial steps(bytes);
  if (std::abs(steps.constant()) >= row || llvm::any_of(steps.monomials(), leavesRow))
    return always;
  return ge(bytes, 0) && lt(bytes, row);
}

}  // namespace

Operand Interpreter::templateConstant(const clang::NonTypeTemplateParmDecl& parameter,
                                      const Expr* source) {
  Term& term = templateConstants_[&parameter];
  if (!term.exists()) {
    term = thread_.pool.variable(
        {.role = Role::Parameter,
         .name = "the template parameter '" + parameter.getNameAsString() + "'",
         .range = thread_.types.rangeOf(parameter.getType()),
         .traits = kApproximate,
         .isReason = true});
  }
  return thread_.scalar(term, parameter.getType(), source);
}

Operand Interpreter::variable(const clang::ValueDecl& declaration, const Expr* source) {
  // A closure without a layout has no captures, so its body looks in the frames around it.
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    const auto found = frame->variables.find(&declaration);
    if (found == frame->variables.end()) continue;
    thread_.uses.noteMention(&declaration);
    Operand result = found->second;
    result.source = source;
    return result;
  }
  const auto* named = dyn_cast<clang::VarDecl>(&declaration);
  if (named == nullptr)
    return thread_.unknown(source, source->getType(), "a name that is not a variable");
  const Expr* initial = named->getAnyInitializer();
  const bool isDependentConstant = named->getType().isConstQualified() && initial != nullptr &&
                                   initial->isValueDependent() && !named->hasLocalStorage();
  return isDependentConstant ? valueOf(initial) : thread_.global(*named, source);
}

Operand Interpreter::VisitDeclRefExpr(const clang::DeclRefExpr* reference) {
  const clang::ValueDecl* declaration = reference->getDecl();
  if (reference->isNonOdrUse() == clang::NOUR_Constant && reference->getType()->isScalarType()) {
    const auto* named = dyn_cast<clang::VarDecl>(declaration);
    if (auto known = named ? operandOf(constantValue(thread_, *named), reference) : std::nullopt)
      return std::move(*known);
  }
  if (const auto* function = dyn_cast<clang::FunctionDecl>(declaration)) {
    return SymbolicThread::place(thread_.functionAddress(*function), function->getType(),
                                 reference);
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
             ? thread_.scalar(frame_->self, self->getType())
             : thread_.unknown(self, self->getType(), "an object that is not known");
}

Operand Interpreter::VisitMemberExpr(const clang::MemberExpr* member) {
  Operand object = evaluate(member->getBase());
  if (member->isArrow()) object = thread_.pointee(object, member);
  if (const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl())) {
    return thread_.member(std::move(object), *field, member);
  }
  if (const auto* named = dyn_cast<clang::VarDecl>(member->getMemberDecl()))
    return variable(*named, member);
  return constantOf(member).value_or(
      thread_.unknown(member, member->getType(), "a pointer to a method"));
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
        (Types::hasLayout(record) || !thread_.memory.isPrivate(thread_.addressOf(object)))) {
      return thread_.member(std::move(object), *field, source);
    }
  }
  if (object.isPlace() && !thread_.memory.isPrivate(object.address)) {
    object.type = thread_.context.DependentTy;
    object.isApproximate = true;
    object.source = source;
    return object;
  }
  // Each name gets a word of its own, far past the object's other bytes.
  constexpr std::int64_t kNames = 1 << 16;
  const auto slot = static_cast<std::int64_t>(llvm::xxh3_64bits(name.getAsString()) % kNames);
  const Term whole = thread_.term(object);
  const Term part = partOf(whole, thread_.pool.constant(slot * 8), 8);
  return thread_.scalar(
      whole.is(Role::Parameter)
          ? part
          : run_.unknown(run_.keyOf(source), "a member of a type that no instantiation gives"),
      thread_.context.DependentTy, source);
}

Operand Interpreter::VisitCXXDependentScopeMemberExpr(
    const clang::CXXDependentScopeMemberExpr* member) {
  if (member->isImplicitAccess())
    return thread_.unknown(member, member->getType(), "a member that no instantiation gives");
  Operand object = evaluate(member->getBase());
  if (member->isArrow()) object = thread_.pointee(object, member);
  return unresolvedMember(std::move(object), member->getMember(), member);
}

Term Interpreter::strideOf(QualType element) {
  const clang::ArrayType* array = thread_.context.getAsArrayType(element);
  const auto* dependent = llvm::dyn_cast_or_null<clang::DependentSizedArrayType>(array);
  if (dependent == nullptr || dependent->getSizeExpr() == nullptr) {
    return thread_.pool.constant(thread_.types.sizeOf(element));
  }
  return thread_.term(evaluate(dependent->getSizeExpr())) * strideOf(array->getElementType());
}

Operand Interpreter::subscript(const Expr* base, const Expr* index, const Expr* whole) {
  Operand pointer = valueOf(base);
  Operand position = valueOf(index);
  if (position.type->isPointerType()) std::swap(pointer, position);
  Operand element = thread_.pointee(pointer, whole);
  const Term steps = thread_.term(position);
  const Term start = element.address;
  element.address = start + steps * strideOf(element.type);
  if (const auto array = thread_.memberArrays.find(start); array != thread_.memberArrays.end()) {
    const Interval bytes = array->second;
    if (!steps.is(Op::Constant)) thread_.memberArrays[element.address] = bytes;
  }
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
      thread_.context.getAsConstantArrayType(base->IgnoreParenImpCasts()->getType());
  if (array == nullptr) {
    const Term inRow = staysInRow(start, element.address - start, thread_.model);
    if (!inRow.isTrue()) promise(inRow);
  }
  if (array == nullptr || array->getSExtSize() <= 1 || steps.is(Op::Constant)) return element;
  if (!thread_.memory.isPrivate(start)) {
    promise(ge(steps, 0) && lt(steps, array->getSExtSize()));
  } else if (const auto targets = targetsOf(start); targets.size() == 1) {
    element.window =
        targets[0].offset->range + Interval{0, thread_.types.sizeOf(QualType(array, 0))};
  }
  return element;
}

Operand Interpreter::VisitArraySubscriptExpr(const clang::ArraySubscriptExpr* element) {
  return subscript(element->getLHS(), element->getRHS(), element);
}

Operand Interpreter::VisitPseudoObjectExpr(const clang::PseudoObjectExpr* property) {
  const auto* reference =
      dyn_cast<clang::MSPropertyRefExpr>(property->getSyntacticForm()->IgnoreParens());
  if (reference == nullptr) return thread_.unknown(property, property->getType(), "a property");
  return VisitMSPropertyRefExpr(reference);
}

/// Clang declares the members of threadIdx and its kin as properties.
Operand Interpreter::VisitMSPropertyRefExpr(const clang::MSPropertyRefExpr* property) {
  static constexpr std::array kVectors = {"__cuda_builtin_threadIdx_t", "__cuda_builtin_blockIdx_t",
                                          "__cuda_builtin_blockDim_t", "__cuda_builtin_gridDim_t"};
  const QualType type = thread_.context.UnsignedIntTy;
  const auto* vector = llvm::find(kVectors, recordName(property->getBaseExpr()->getType()));
  if (vector == kVectors.end()) return thread_.unknown(property, type, "a property");
  const int axis = property->getPropertyDecl()->getName()[0] - 'x';
  return thread_.scalar(thread_.builtIn(static_cast<BuiltIn>(vector - kVectors.begin()), axis),
                        type);
}

}  // namespace crl
