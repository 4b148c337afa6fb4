#include <llvm/Support/SaveAndRestore.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/interpreter/unused_members.h"
#include "frontend/library/effects.h"
#include "frontend/library/library_table.h"
#include "frontend/source/statement_site.h"
#include "frontend/thread/constants.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {

using clang::Expr;
using clang::QualType;

namespace {

/// As `max` and `sqrtf` are. The intrinsics, which may hand a number to other threads, start with
/// underscores.
bool isMath(const clang::FunctionDecl* callee) {
  const auto isNumber = [](const clang::ParmVarDecl* given) {
    return given->getType()->isArithmeticType();
  };
  return callee != nullptr && callee->getIdentifier() != nullptr &&
         !callee->getName().starts_with("_") &&
         callee->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         llvm::all_of(callee->parameters(), isNumber) && isLibraryFunction(*callee);
}

/// Whether `code` only reads, and applies built-in operators and mathematical functions.
bool onlyComputes(const clang::Stmt* code) {
  if (llvm::isa<clang::PseudoObjectExpr>(code)) return true;  // threadIdx.x and its kin.
  const auto* expression = llvm::cast<Expr>(code);
  if (expression->isInstantiationDependent() || expression->getType().isVolatileQualified())
    return false;
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(code);
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(code);
  const auto* copy = llvm::dyn_cast<clang::CXXConstructExpr>(code);
  const auto* call = llvm::dyn_cast<clang::CallExpr>(code);
  const bool isPlain = (call != nullptr && isMath(call->getDirectCallee())) ||
                       (unary != nullptr && !unary->isIncrementDecrementOp()) ||
                       (binary != nullptr && !binary->isAssignmentOp()) ||
                       (copy != nullptr && copy->getConstructor()->isTrivial()) ||
                       llvm::isa<clang::DeclRefExpr, clang::MemberExpr, clang::ArraySubscriptExpr,
                                 clang::CastExpr, clang::ParenExpr, clang::ConditionalOperator,
                                 clang::IntegerLiteral, clang::FloatingLiteral>(code);
  return isPlain && llvm::all_of(code->children(), onlyComputes);
}

}  // namespace

Value Interpreter::initialValue(const Expr* initial, QualType type) {
  const Operand operand = evaluate(initial);
  if (type->isReferenceType()) return thread_.scalar(thread_.addressOf(operand), type).value;
  if (!type->isArrayType()) return convertTo(thread_, thread_.load(operand), type).value;
  return operand.isPlace() ? thread_.memory.load(thread_.request(operand, initial)) : operand.value;
}

void Interpreter::initialise(const Operand& place, Value value) {
  if (value.empty()) return;
  for (Cell& cell : value) {
    if (const Term home = pointersIntoSelf_.lookup(cell.term);
        home.exists() && !place.type->isScalarType())
      cell.term = cell.term - home + place.address + cell.offset;
  }
  thread_.store(place, value, place.source);
}

Value Interpreter::aggregateValue(llvm::ArrayRef<Expr*> parts, const clang::FieldDecl* activeMember,
                                  QualType type) {
  const Types& types = thread_.types;
  Value value;
  const auto put = [&](std::int64_t offset, QualType partType) {
    if (parts.empty()) return;
    const Expr* part = parts.consume_front();
    if (part == nullptr) return;
    Term self = frame_->self;
    // A member's own initialiser may name the members before it.
    if (const auto* own = llvm::dyn_cast<clang::CXXDefaultInitExpr>(part);
        own != nullptr && anyWithin(own->getExpr(), llvm::IsaPred<clang::CXXThisExpr>))
      self = thread_.addressOf({.type = type, .source = part, .value = value});
    const llvm::SaveAndRestore object(frame_->self, self);
    overwrite(value, offset, types.sizeOf(partType), initialValue(part, partType));
  };
  const Value zero = scalarValue(thread_.pool.constant(0), types.sizeOf(type));
  if (const clang::ArrayType* array = thread_.context.getAsArrayType(type)) {
    value = zero;
    const QualType element = array->getElementType();
    for (std::int64_t offset = 0; !parts.empty(); offset += types.sizeOf(element))
      put(offset, element);
  } else if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
             Types::hasLayout(record)) {
    for (const clang::CXXBaseSpecifier& base : record->bases()) {
      put(types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl()), base.getType());
    }
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->isUnnamedBitField() || (record->isUnion() && field != activeMember)) continue;
      const std::int64_t size = types.sizeOf(field->getType());
      const std::int64_t offset = types.bitOffsetOf(*field) / 8;
      if (!field->isBitField()) {
        put(offset, field->getType());
      } else if (!parts.empty()) {
        const std::int64_t unit = offset - offset % size;
        const Terms inputs{pack(thread_.pool, slice(value, unit, size), size),
                           thread_.term(evaluate(parts.consume_front()))};
        overwrite(value, unit, size,
                  scalarValue(thread_.pool.operation("bit-field", inputs), size));
      }
    }
  } else if (parts.size() == 1) {
    put(0, type);
  } else if (parts.empty()) {
    value = zero;
  } else {
    Terms inputs;
    for (const Expr* part : parts) inputs.push_back(thread_.term(evaluate(part)));
    value = scalarValue(thread_.pool.operation("list", inputs), types.sizeOf(type));
  }
  return value;
}

/// The elements that a list leaves out are zero, unless their class says otherwise.
void Interpreter::fillArray(const clang::InitListExpr& list, Value& value) {
  constexpr std::int64_t kElementsKept = 64;
  const Expr* filler = list.getArrayFiller();
  const auto* array = thread_.context.getAsConstantArrayType(list.getType());
  if (filler == nullptr || array == nullptr || llvm::isa<clang::ImplicitValueInitExpr>(filler))
    return;
  const Value element = initialValue(filler, array->getElementType());
  if (llvm::all_of(element, [](const Cell& cell) { return cell.term.equals(0); })) return;
  const std::int64_t size = thread_.types.sizeOf(array->getElementType());
  const std::int64_t first = list.getNumInits();
  if (const std::int64_t rest = array->getSExtSize() - first; rest > kElementsKept) {
    const Term unknown = run_.unknown(run_.keyOf(filler), "an array of objects");
    return overwrite(value, first * size, rest * size, scalarValue(unknown, rest * size));
  }
  for (std::int64_t i = first; i < array->getSExtSize(); ++i)
    overwrite(value, i * size, size, element);
}

Operand Interpreter::VisitInitListExpr(const clang::InitListExpr* list) {
  if (list->isSemanticForm() && list->getNumInits() == 1 && !list->isTypeDependent() &&
      !list->getType()->isVoidType() && (list->isTransparent() || list->isStringLiteralInit())) {
    return evaluate(list->getInit(0));
  }
  const QualType type =
      list->getType()->isVoidType() ? thread_.context.DependentTy : list->getType();
  Value value = aggregateValue(list->inits(), list->getInitializedFieldInUnion(), type);
  fillArray(*list, value);
  return {.type = type, .value = std::move(value)};
}

Operand Interpreter::VisitCXXParenListInitExpr(const clang::CXXParenListInitExpr* list) {
  return {.value = aggregateValue(list->getInitExprs(), list->getInitializedFieldInUnion(),
                                  list->getType())};
}

Operand Interpreter::VisitCXXConstructExpr(const clang::CXXConstructExpr* construction) {
  const clang::CXXConstructorDecl& constructor = *construction->getConstructor();
  const QualType type = construction->getType();
  const bool isCopy = constructor.isCopyOrMoveConstructor() && construction->getNumArgs() >= 1;
  if (isCopy &&
      (constructor.isTrivial() || construction->isElidable() || isLibraryFunction(constructor))) {
    Operand original = evaluate(construction->getArg(0));
    return {.type = type, .value = read(original).value};
  }
  if (constructor.isTrivial() || (constructor.isDefaultConstructor() &&
                                  isLibraryFunction(constructor) && !constructor.isConstexpr())) {
    const bool isZeroed = construction->requiresZeroInitialization();
    return isZeroed ? thread_.scalar(thread_.pool.constant(0), type) : Operand{};
  }
  const auto construct = [&] {
    return callFunction({.thread = thread_,
                         .expression = construction,
                         .callee = &constructor,
                         .arguments = evaluateArguments(
                             {construction->getArgs(), construction->getNumArgs()}, &constructor),
                         .type = thread_.context.getBaseElementType(type)});
  };
  if (!type->isArrayType()) return construct();
  // A trace of streams needs the handles that a few wrappers hold.
  constexpr std::int64_t kObjectsKept = 32;
  if (const auto* array = thread_.context.getAsConstantArrayType(type);
      array && followsOneThread() && !array->getElementType()->isArrayType() &&
      array->getSExtSize() <= kObjectsKept) {
    const std::int64_t size = thread_.types.sizeOf(array->getElementType());
    Operand all{.type = type, .source = construction};
    for (std::int64_t i = 0; i < array->getSExtSize(); ++i) {
      const llvm::SaveAndRestore<StepKey> context(run_.context,
                                                  llvm::hash_combine(run_.context, i));
      overwrite(all.value, i * size, size, construct().value);
    }
    return all;
  }
  // The elements' values are not kept, but what their constructor does elsewhere counts.
  if (const auto* array = thread_.context.getAsConstantArrayType(type);
      array && !run_.onHost && !constructor.isConstexpr()) {
    const auto count =
        static_cast<std::int64_t>(thread_.context.getConstantArrayElementCount(array));
    thread_.forEach(construction, thread_.pool.constant(count), [&](Term) { construct(); });
  }
  return thread_.unknown(construction, type, "an array of objects");
}

Operand Interpreter::VisitCXXInheritedCtorInitExpr(
    const clang::CXXInheritedCtorInitExpr* construction) {
  Operands arguments;
  for (const clang::ParmVarDecl* parameter : frame_->function->parameters())
    arguments.push_back(variable(*parameter, construction));
  return callFunction({.thread = thread_,
                       .expression = construction,
                       .callee = construction->getConstructor(),
                       .arguments = std::move(arguments),
                       .type = construction->getType()});
}

Operand Interpreter::VisitCXXUnresolvedConstructExpr(
    const clang::CXXUnresolvedConstructExpr* construction) {
  if (construction->getNumArgs() == 1) {
    return convertTo(thread_, valueOf(construction->getArg(0)), construction->getType());
  }
  llvm::SmallVector<Expr*, 4> parts;
  for (const Expr* argument : construction->arguments())
    parts.push_back(const_cast<Expr*>(argument));
  return {.value = aggregateValue(parts, nullptr, construction->getType())};
}

Operand Interpreter::VisitMaterializeTemporaryExpr(
    const clang::MaterializeTemporaryExpr* temporary) {
  Operand value = evaluate(temporary->getSubExpr());
  value.source = temporary;
  const Operand place =
      SymbolicThread::place(thread_.addressOf(value), temporary->getType(), temporary);
  destroyLater(place,
               temporary->getExtendingDecl() != nullptr ? frame_->objects : frame_->temporaries);
  return place;
}

/// A pointer to the elements, and their number.
Operand Interpreter::VisitCXXStdInitializerListExpr(const clang::CXXStdInitializerListExpr* list) {
  const Operand elements = evaluate(list->getSubExpr());
  const clang::ConstantArrayType* array = thread_.context.getAsConstantArrayType(elements.type);
  const std::int64_t word = thread_.types.sizeOf(thread_.context.VoidPtrTy);
  return {
      .value = {{0, word, thread_.addressOf(elements)},
                {word, word, thread_.pool.constant(array != nullptr ? array->getSExtSize() : 0)}}};
}

Operand Interpreter::VisitCXXNewExpr(const clang::CXXNewExpr* creation) {
  const bool isPlaced = creation->getNumPlacementArgs() == 1 &&
                        creation->getPlacementArg(0)->getType()->isPointerType();
  if ((run_.onHost && !followsOneThread()) || creation->isTypeDependent() ||
      (creation->isArray() && isPlaced))
    return VisitStmt(creation);
  if (const auto count = creation->getArraySize()) evaluate(*count);
  const Term address =
      isPlaced ? thread_.pointee(evaluate(creation->getPlacementArg(0)), creation).address
               : thread_.memory.allocateOnHeap(creation);
  if (creation->hasInitializer() && !creation->isArray()) {
    const QualType type = creation->getAllocatedType();
    const Value value = initialValue(creation->getInitializer(), type);
    if (!value.empty())
      thread_.store(SymbolicThread::place(address, type, creation), value, creation);
  }
  return thread_.scalar(address, creation->getType());
}

Operand Interpreter::VisitCXXDeleteExpr(const clang::CXXDeleteExpr* deletion) {
  const QualType type = deletion->getDestroyedType();
  if (type.isNull() || type.isDestructedType() != QualType::DK_none) return VisitStmt(deletion);
  evaluate(deletion->getArgument());
  return {};
}

Operand Interpreter::VisitLambdaExpr(const clang::LambdaExpr* lambda) {
  const clang::CXXRecordDecl* closure = lambda->getLambdaClass();
  if (!Types::hasLayout(closure)) {
    return thread_.scalar(thread_.functionAddress(*lambda->getCallOperator()),
                          thread_.context.DependentTy);
  }
  Value value;
  for (const auto [field, initial] : llvm::zip(closure->fields(), lambda->capture_inits())) {
    if (initial == nullptr) continue;
    overwrite(value, thread_.types.bitOffsetOf(*field) / 8, thread_.types.sizeOf(field->getType()),
              initialValue(initial, field->getType()));
  }
  return {.value = std::move(value)};
}

void Interpreter::declare(const clang::VarDecl& variable) {
  if (!variable.hasLocalStorage() || variable.hasAttr<clang::CUDASharedAttr>()) return;
  if (constantValue(thread_, variable)) return;
  const Expr* initial = variable.getInit();
  QualType type = variable.getType();
  if (variable.isInvalidDecl()) run_.noteGap("a declaration in it does not compile");
  Operand place;
  if (type->isReferenceType() && initial != nullptr) {
    place = evaluate(initial);
    place.address = thread_.addressOf(place);
    if (!type->isDependentType()) place.type = type.getNonReferenceType();
  } else {
    Value value;
    if (initial != nullptr && type->isDependentType() && !type->isPointerType() &&
        !type->isArrayType()) {
      const Operand deduced = valueOf(initial);
      if (deduced.type->isPointerType() || type->getContainedAutoType() != nullptr)
        type = deduced.type;
      value = deduced.value;
    } else if (initial != nullptr && !run_.onHost && !run_.rehearsing &&
               type.isTriviallyCopyableType(thread_.context) && onlyComputes(initial)) {
      const std::size_t accesses = thread_.model.accesses.size();
      thread_.uses.initialise(static_cast<const clang::ValueDecl*>(&variable),
                              [&] { value = initialValue(initial, type); });
      if (thread_.model.accesses.size() > accesses)
        splitOffUnusedMembers(variable, value, thread_.model);
    } else if (initial != nullptr) {
      value = initialValue(initial, type);
    } else if (variable.isInvalidDecl()) {
      value =
          thread_
              .scalar(run_.unknown(run_.keyOf(&variable), "a declaration that does not compile"),
                      type)
              .value;
    }
    place = SymbolicThread::place(thread_.memory.allocate(&variable, thread_.types.sizeOf(type)),
                                  type, initial);
    initialise(place, std::move(value));
    if (!variable.isNRVOVariable()) destroyLater(place, frame_->objects);
  }
  frame_->variables[&variable] = std::move(place);
  if (const auto* decomposition = llvm::dyn_cast<clang::DecompositionDecl>(&variable)) {
    for (const clang::BindingDecl* binding : decomposition->bindings()) {
      if (const clang::VarDecl* holder = binding->getHoldingVar()) declare(*holder);
    }
  }
}

void Interpreter::initialiseMembers(const clang::CXXConstructorDecl& constructor) {
  const clang::CXXRecordDecl* record = constructor.getParent();
  for (const clang::CXXCtorInitializer* initialiser : constructor.inits()) {
    const Expr* initial = initialiser->getInit();
    std::int64_t offset = 0;
    QualType type = initial->getType();
    if (const clang::FieldDecl* field = initialiser->getAnyMember()) {
      if (field->isBitField()) {
        const Operand object = SymbolicThread::place(
            frame_->self, thread_.context.getCanonicalTagType(record), initial);
        assign(thread_.member(object, *field, initial), valueOf(initial), initial);
        continue;
      }
      type = field->getType();
      offset = thread_.types.bitOffsetOf(*field) / 8;
      if (const clang::IndirectFieldDecl* nested = initialiser->getIndirectMember();
          nested && Types::hasLayout(record)) {
        offset = static_cast<std::int64_t>(thread_.context.getFieldOffset(nested) / 8);
      }
    } else if (initialiser->isBaseInitializer()) {
      offset =
          thread_.types.offsetOfBase(record, initialiser->getBaseClass()->getAsCXXRecordDecl());
    }
    if (type.isNull()) continue;
    Value value = initialValue(initial, type);
    initialise(SymbolicThread::place(frame_->self + offset, type, initial), std::move(value));
  }
}

}  // namespace crl
