#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/library/effects.h"
#include "frontend/library/library_table.h"
#include "frontend/lowering/interpreter.h"
#include "frontend/machine/operators.h"
#include "frontend/source/statement_site.h"
#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {

using clang::CXXMethodDecl;
using clang::Expr;
using clang::FunctionDecl;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

namespace {

constexpr std::size_t kDeepestHostHelper = 4;

/// Host functions that lead to no launch are followed only if they are small, or build a shape.
bool isWorthFollowing(const FunctionDecl& helper) {
  constexpr int kLargestHelper = 600;
  constexpr int kLargestShapeBuilder = 10'000;
  int nodes = 0;
  bool buildsShape = false;
  anyWithin(helper.getBody(), [&](const clang::Stmt& node) {
    const auto* expression = dyn_cast<Expr>(&node);
    buildsShape |= expression != nullptr && recordName(expression->getType()) == "dim3";
    return ++nodes > kLargestShapeBuilder;
  });
  return nodes <= (buildsShape ? kLargestShapeBuilder : kLargestHelper);
}

/// The one function that an unresolved name can mean with this many arguments, or null.
const FunctionDecl* soleCandidate(const clang::OverloadExpr& name, unsigned arguments) {
  const FunctionDecl* sole = nullptr;
  for (const clang::NamedDecl* candidate : name.decls()) {
    const FunctionDecl* function = candidate->getUnderlyingDecl()->getAsFunction();
    if (function == nullptr || arguments < function->getMinRequiredArguments() ||
        arguments > function->getNumParams()) {
      continue;
    }
    if (isLibraryFunction(*function)) return function;
    if (sole != nullptr) return nullptr;
    sole = function;
  }
  return sole;
}

/// Whether nothing follows `call` in `statement`.
bool endsWith(const clang::Stmt* statement, const Expr* call) {
  if (statement == nullptr) return false;
  if (const auto* block = dyn_cast<clang::CompoundStmt>(statement))
    return endsWith(block->body_back(), call);
  if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
    return endsWith(choice->getThen(), call) || endsWith(choice->getElse(), call);
  }
  if (const auto* leaving = dyn_cast<clang::ReturnStmt>(statement))
    return endsWith(leaving->getRetValue(), call);
  const auto* expression = dyn_cast<Expr>(statement);
  return expression != nullptr && expression->IgnoreImplicit() == call;
}

llvm::ArrayRef<const Expr*> argumentsOf(const clang::CallExpr& call) {
  return {call.getArgs(), call.getNumArgs()};
}

}  // namespace

Interpreter::Operands Interpreter::evaluateArguments(llvm::ArrayRef<const Expr*> arguments,
                                                     const FunctionDecl* callee) {
  Operands operands;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    const bool isDeclared = callee != nullptr && index < callee->getNumParams();
    const bool isCopied = isDeclared && !callee->getParamDecl(index)->getType()->isReferenceType();
    operands.push_back(isCopied ? valueOf(argument) : evaluate(argument));
  }
  return operands;
}

/// Trivial assignments, and operators whose operands have a dependent type, act as the built-in
/// ones.
std::optional<Operand> Interpreter::builtInOperatorCall(const clang::CXXOperatorCallExpr& call) {
  const clang::OverloadedOperatorKind kind = call.getOperator();
  if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee())) {
    const bool copies = method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
    if (!copies || !(method->isTrivial() || isLibraryFunction(*method))) return std::nullopt;
    return applyOperator(clang::BO_Assign, call.getArg(0), call.getArg(1), &call);
  }
  if (call.getDirectCallee() != nullptr || kind == clang::OO_Call || kind == clang::OO_Arrow)
    return std::nullopt;
  if (kind == clang::OO_Subscript) return subscript(call.getArg(0), call.getArg(1), &call);
  if (call.getNumArgs() == 1 || kind == clang::OO_PlusPlus || kind == clang::OO_MinusMinus) {
    return applyUnary(clang::UnaryOperator::getOverloadedOpcode(kind, call.getNumArgs() == 2),
                      call.getArg(0), &call);
  }
  return applyOperator(clang::BinaryOperator::getOverloadedOpcode(kind), call.getArg(0),
                       call.getArg(1), &call);
}

Operand Interpreter::VisitCallExpr(const clang::CallExpr* call) {
  const auto* operation = dyn_cast<clang::CXXOperatorCallExpr>(call);
  if (operation != nullptr) {
    if (auto result = builtInOperatorCall(*operation)) return *result;
  }
  const FunctionDecl* callee = call->getDirectCallee();
  if (callee == nullptr) return callUnresolved(*call);
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  llvm::ArrayRef<const Expr*> arguments = argumentsOf(*call);
  const auto* member = dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParenImpCasts());
  const Expr* object = member != nullptr ? member->getBase() : nullptr;
  if (operation != nullptr && method != nullptr) object = arguments.consume_front();

  LibraryCall details{
      .machine = machine_, .expression = call, .callee = callee, .type = callee->getReturnType()};
  if (object != nullptr) {
    const bool isArrow = member != nullptr && member->isArrow();
    details.self = isArrow ? machine_.pointee(evaluate(object), object) : evaluate(object);
    const clang::QualType written = object->IgnoreParenImpCasts()->getType();
    const clang::QualType whole = isArrow ? written->getPointeeType() : written;
    if (!whole.isNull() && whole->isRecordType() && isLibraryFunction(*callee))
      details.self->type = whole;
  }
  if (method != nullptr && method->isVirtual() && object != nullptr) {
    details.callee = method->getDevirtualizedMethod(object, false);
  }
  details.arguments = evaluateArguments(arguments, callee);
  if (details.callee == nullptr) {
    details.name = plainName(*callee);
    return callUnknown(details, "it makes a virtual call of '" + details.name + "'");
  }
  Operand result = callFunction(std::move(details));
  if (result.value.size() == 1 && callee->getIdentifier() != nullptr &&
      callee->getName() == "__umulhi") {
    const auto* multiplier = dyn_cast<clang::MemberExpr>(arguments.back()->IgnoreParenImpCasts());
    if (multiplier != nullptr && !multiplier->getBase()->HasSideEffects(machine_.context)) {
      const Operand home = evaluate(multiplier->getBase());
      machine_.multiplierHomes[result.value[0].term] =
          multiplier->isArrow() ? machine_.pointee(home, call) : home;
    }
  }
  return result;
}

Operand Interpreter::callUnresolved(const clang::CallExpr& call) {
  const Expr* callee = call.getCallee()->IgnoreParens();
  llvm::ArrayRef<const Expr*> arguments = argumentsOf(call);
  if (llvm::isa<clang::CXXPseudoDestructorExpr>(callee)) return {};
  if (llvm::isa<clang::CXXOperatorCallExpr>(call)) callee = arguments.consume_front();
  LibraryCall details{
      .machine = machine_, .expression = &call, .type = machine_.context.DependentTy};
  if (const auto* name = dyn_cast<clang::UnresolvedLookupExpr>(callee)) {
    details.name = name->getName().getAsString();
    details.callee = soleCandidate(*name, arguments.size());
  } else if (const auto* member = dyn_cast<clang::CXXDependentScopeMemberExpr>(callee)) {
    details.name = member->getMember().getAsString();
    if (!member->isImplicitAccess()) details.self = evaluate(member->getBase());
  } else if (const auto* overloads = dyn_cast<clang::UnresolvedMemberExpr>(callee)) {
    details.name = overloads->getName().getAsString();
    details.callee = soleCandidate(*overloads, arguments.size());
    if (!overloads->isImplicitAccess()) details.self = evaluate(overloads->getBase());
  } else {
    return callThroughPointer(call, valueOf(callee), arguments);
  }
  details.arguments = evaluateArguments(arguments, details.callee);
  if (details.callee == nullptr) {
    return callUnknown(details, "no instantiation resolves its call of '" + details.name + "'");
  }
  const clang::FunctionTemplateDecl* generic = details.callee->getDescribedFunctionTemplate();
  if (generic != nullptr && !isLibraryFunction(*details.callee)) {
    const auto given = llvm::cast<clang::OverloadExpr>(callee)->template_arguments();
    for (const auto [parameter, argument] : llvm::zip(*generic->getTemplateParameters(), given)) {
      const auto* constant = dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
      if (constant != nullptr &&
          argument.getArgument().getKind() == clang::TemplateArgument::Expression) {
        const Term value = machine_.term(evaluate(argument.getArgument().getAsExpr()));
        templateConstants_[constant] = value;
      }
    }
  }
  // Of a library's overloads, the one that was found need not have the right type.
  const clang::QualType returned = details.callee->getReturnType();
  if (!isLibraryFunction(*details.callee) || returned->isVoidType()) details.type = returned;
  return callFunction(std::move(details));
}

Operand Interpreter::callThroughPointer(const clang::CallExpr& call, const Operand& pointer,
                                        llvm::ArrayRef<const Expr*> arguments) {
  LibraryCall details{.machine = machine_,
                      .expression = &call,
                      .arguments = evaluateArguments(arguments, nullptr),
                      .type = call.getType()};
  std::optional<Operand> result;
  for (const Target& target : targetsOf(machine_.term(pointer))) {
    details.callee = target.base.exists() ? machine_.functionAt(target.base) : nullptr;
    if (details.callee != nullptr) details.type = details.callee->getReturnType();
    run_.branch(
        target.condition,
        [&] {
          Operand value = details.callee != nullptr
                              ? callFunction(details)
                              : callUnknown(details, "it calls a function through a pointer");
          if (result) {
            value = machine_.load(value);
            value.value = choose(target.condition, value.value, machine_.load(*result).value);
          }
          result = std::move(value);
        },
        [] {});
  }
  return result.value_or(Operand{});
}

Operand Interpreter::callUnknown(LibraryCall& call, const std::string& gap) {
  if (run_.onHost) return effects::unknown(call);
  if (!run_.isDead()) run_.noteGap(gap);
  // The callee may well tell the threads apart.
  machine_.threadIdx(0);
  return effects::unknownCollective(call);
}

const FunctionDecl* Interpreter::bodyToInline(const FunctionDecl& callee, bool isLibrary) {
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (method != nullptr && method->isLambdaStaticInvoker() &&
      !method->getParent()->isGenericLambda()) {
    return method->getParent()->getLambdaCallOperator();
  }
  const FunctionDecl* definition = nullptr;
  if (callee.getBody(definition) == nullptr) return nullptr;
  if (isLibrary && !definition->isConstexpr() && !definition->isDefaulted()) return nullptr;
  if (!run_.onHost || hooks_.leadsToLaunch(*definition)) return definition;
  const auto [worth, isNew] = helpers_.try_emplace(definition);
  if (isNew) worth->second = isWorthFollowing(*definition);
  return helperDepth_ < kDeepestHostHelper && worth->second ? definition : nullptr;
}

Operand Interpreter::callFunction(LibraryCall call) {
  const FunctionDecl& callee = *call.callee;
  if (run_.isDead()) return call.nothing();
  if (machine_.unit.instantiate && !callee.isDefined() && callee.isImplicitlyInstantiable())
    machine_.unit.instantiate(callee);
  // Older code declares the built-in functions itself.
  const bool isLibrary =
      isLibraryFunction(callee) || (!callee.isDefined() && libraryEntry(callee).effect != nullptr);
  const bool endsRun =
      callee.isNoReturn() ||
      (isLibrary && callee.getIdentifier() != nullptr &&
       llvm::is_contained({"__trap", "__assert_fail", "__assertfail"}, callee.getName()));
  if (endsRun) {
    run_.require(machine_.pool.boolean(false));
    return call.nothing();
  }
  if (isLibrary) {
    call.name = plainName(callee);
    const auto [known, isNew] = entries_.try_emplace(&callee);
    if (isNew) known->second = libraryEntry(callee);
    const LibraryEntry entry = known->second;
    call.variant = entry.variant;
    if (run_.onHost && launchThroughRuntime(call)) return effects::ignore(call);
    if (entry.effect != nullptr) return entry.effect(call);
  }
  const FunctionDecl* definition = bodyToInline(callee, isLibrary);
  bool recurses = depth_ >= limits::kCallDepth;
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller)
    recurses |= frame->function == definition;
  if (definition != nullptr && !recurses) return inlineCall(*definition, call);
  if (isLibrary && !run_.onHost) return defaultEffect(callee)(call);
  call.name = plainName(callee);
  if (definition == nullptr)
    return callUnknown(call, "the body of '" + call.name + "' is not in this unit");
  if (!run_.onHost && !call.arguments.empty())
    run_.noteGap("'" + call.name + "' is recursive, or its calls nest too deeply", true);
  return callUnknown(call, "'" + call.name + "' is recursive");
}

void Interpreter::bindParameter(const clang::ParmVarDecl& parameter, const Operand& argument) {
  const clang::QualType declared = parameter.getType();
  Operand place = argument;
  if (declared->isReferenceType()) {
    place.address = machine_.addressOf(argument);
    if (!declared->isDependentType()) place.type = declared.getNonReferenceType();
  } else {
    const Operand value = convertTo(machine_, machine_.load(argument), declared);
    place = Machine::place(machine_.memory.allocate(&parameter, machine_.types.sizeOf(value.type)),
                           value.type, argument.source);
    machine_.store(place, value.value, argument.source);
  }
  frame_->variables[&parameter] = std::move(place);
}

void Interpreter::bindCaptures(const CXXMethodDecl& method) {
  const clang::CXXRecordDecl& closure = *method.getParent();
  if (!Types::hasLayout(&closure) || !frame_->self.exists()) {
    frame_->self = frame_->caller->self;
    return;
  }
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> fields;
  clang::FieldDecl* thisField = nullptr;
  closure.getCaptureFields(fields, thisField);
  const Operand object =
      Machine::place(frame_->self, machine_.context.getCanonicalTagType(&closure), nullptr);
  // The captures come in their declared order, so that objects are numbered alike in every run.
  for (const clang::LambdaCapture& capture : closure.captures()) {
    if (!capture.capturesVariable()) continue;
    const clang::ValueDecl* captured = capture.getCapturedVar();
    frame_->variables[captured] = machine_.member(object, *fields[captured], nullptr);
  }
  if (thisField != nullptr) {
    const Operand captured = machine_.member(object, *thisField, nullptr);
    frame_->self =
        thisField->getType()->isPointerType() ? machine_.term(captured) : captured.address;
  }
}

Value Interpreter::runBody(const FunctionDecl& function) {
  const Term entry = run_.path;
  const std::size_t firstJump = run_.jumps.size();
  const unsigned ended = run_.endedPaths;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
    initialiseMembers(*constructor);
  execute(function.getBody());
  return run_.leave(frame_->returnTarget, firstJump, entry, ended);
}

Operand Interpreter::inlineCall(const FunctionDecl& definition, LibraryCall& call) {
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(definition);
  Frame frame{.function = &definition, .caller = frame_, .returnTarget = &definition};
  // Returning from the kernel's last call is returning from the kernel.
  if (frame_->returnTarget == run_.kernelEnd() &&
      endsWith(frame_->function->getBody(), call.expression)) {
    frame.returnTarget = run_.kernelEnd();
  }
  // What the caller may still refer to has to outlive the callee's scope.
  if (constructs)
    frame.self = machine_.memory.allocate(call.expression, machine_.types.sizeOf(call.type));
  if (call.self) frame.self = machine_.addressOf(*call.self);
  for (auto [parameter, argument] : llvm::zip(definition.parameters(), call.arguments)) {
    if (parameter->getType()->isReferenceType()) argument.address = machine_.addressOf(argument);
  }
  Value value;
  {
    const bool isHelper = run_.onHost && !hooks_.leadsToLaunch(definition);
    const llvm::SaveAndRestore helperDepth(helperDepth_, helperDepth_ + (isHelper ? 1 : 0));
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    const llvm::SaveAndRestore context(run_.context, run_.keyOf(call.expression));
    const llvm::SaveAndRestore current(frame_, &frame);
    const std::size_t scope = run_.locals.mark();
    machine_.sites.enterCall(call.expression, isLibraryFunction(definition));
    const auto* method = dyn_cast<CXXMethodDecl>(&definition);
    if (method != nullptr && method->getParent()->isLambda()) bindCaptures(*method);
    for (const auto [index, parameter] : llvm::enumerate(definition.parameters())) {
      const Expr* fallback =
          parameter->hasUninstantiatedDefaultArg() ? nullptr : parameter->getInit();
      if (index < call.arguments.size()) {
        bindParameter(*parameter, call.arguments[index]);
      } else if (fallback != nullptr) {
        bindParameter(*parameter, evaluate(fallback));
      }
    }
    value = runBody(definition);
    machine_.sites.leaveCall();
    run_.locals.release(scope);
  }
  if (constructs) return machine_.load(Machine::place(frame.self, call.type, call.expression));
  Operand result{.type = call.type, .source = call.expression, .value = std::move(value)};
  if (!call.type->isReferenceType()) return result;
  result.type = machine_.context.getPointerType(call.type.getNonReferenceType());
  return machine_.pointee(result, call.expression);
}

void Interpreter::destroy(const clang::VarDecl& variable, const Expr* source) {
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl* destructor =
      Types::hasLayout(record) ? record->getDestructor() : nullptr;
  if (run_.onHost || destructor == nullptr || !destructor->isUserProvided() ||
      isLibraryFunction(*destructor))
    return;
  callFunction({.machine = machine_,
                .expression = source,
                .callee = destructor,
                .self = this->variable(variable, source),
                .type = machine_.context.VoidTy});
}

void Interpreter::runEntry(const FunctionDecl& function, llvm::ArrayRef<Value> arguments) {
  Frame frame{.function = &function, .returnTarget = run_.kernelEnd()};
  const llvm::SaveAndRestore current(frame_, &frame);
  if (llvm::isa<CXXMethodDecl>(function)) frame.self = machine_.memory.declare({.name = "this"});
  const std::size_t scope = run_.locals.mark();
  for (const auto [parameter, value] : llvm::zip(function.parameters(), arguments)) {
    Operand argument{.type = parameter->getType(), .value = value};
    if (argument.type->isReferenceType()) {
      argument.type = machine_.context.getPointerType(argument.type.getNonReferenceType());
      argument = machine_.pointee(argument, nullptr);
    }
    bindParameter(*parameter, argument);
  }
  runBody(function);
  run_.locals.release(scope);
}

void Interpreter::applyLaunchBounds(const FunctionDecl& kernel) {
  const auto* bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>();
  const auto most = bounds != nullptr ? constantOf(bounds->getMaxThreads()) : std::nullopt;
  if (most && most->value[0].term->range.within({1, kLargestBlock})) {
    machine_.model.mostThreads = most->value[0].term->value;
  }
}

}  // namespace crl
