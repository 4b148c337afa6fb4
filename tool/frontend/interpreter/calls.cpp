#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Builtins.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/interpreter/assertions.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/library/effects.h"
#include "frontend/library/iterators.h"
#include "frontend/library/library_table.h"
#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {

using clang::CXXMethodDecl;
using clang::Expr;
using clang::FunctionDecl;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

namespace {

/// Of calls that lead to no launch. Sizes come from shallow helpers, and a deeper call is unknown.
constexpr std::size_t kDeepestHostHelper = 4;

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

llvm::ArrayRef<const Expr*> argumentsOf(const clang::CallExpr& call) {
  return {call.getArgs(), call.getNumArgs()};
}

/// As `tie` gives. An assignment to one stores to what it refers to.
bool isTupleOfReferences(const clang::CXXRecordDecl& record) {
  const auto refers = [](const clang::TemplateArgument& argument, const auto& self) -> bool {
    if (argument.getKind() == clang::TemplateArgument::Pack)
      return llvm::any_of(argument.pack_elements(),
                          [&](const auto& one) { return self(one, self); });
    return argument.getKind() == clang::TemplateArgument::Type &&
           argument.getAsType()->isReferenceType();
  };
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
  return instance != nullptr && llvm::is_contained({"tuple", "pair"}, record.getName()) &&
         llvm::any_of(instance->getTemplateArgs().asArray(),
                      [&](const auto& argument) { return refers(argument, refers); });
}

bool isAssumption(const clang::CallExpr& call) {
  const auto* name = dyn_cast<clang::UnresolvedLookupExpr>(call.getCallee());
  return name != nullptr ? name->getName().getAsString() == "__builtin_assume"
                         : call.getBuiltinCallee() == clang::Builtin::BI__builtin_assume;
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
    if (!copies || isThrustReference(call.getArg(0)->getType()) ||
        (!method->isTrivial() && isTupleOfReferences(*method->getParent())) ||
        !(method->isTrivial() || isLibraryFunction(*method)))
      return std::nullopt;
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

/// The condition is a fact, but is never run: its reads are no accesses, and it changes nothing.
void Interpreter::assume(const Expr* condition) {
  Run::State before = run_.state();
  Term fact;
  {
    const llvm::SaveAndRestore rehearsing(run_.rehearsing, true);
    fact = conditionOf(condition);
  }
  run_.restore(std::move(before));
  run_.require(noteAssertion(thread_, fact, *condition));
}

Operand Interpreter::VisitCallExpr(const clang::CallExpr* call) {
  if (call->getNumArgs() == 1 && isAssumption(*call)) {
    assume(call->getArg(0));
    return {};
  }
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
      .thread = thread_, .expression = call, .callee = callee, .type = callee->getReturnType()};
  if (object != nullptr) {
    const bool isArrow = member != nullptr && member->isArrow();
    details.self = isArrow ? thread_.pointee(evaluate(object), object) : evaluate(object);
    const clang::QualType written = object->IgnoreParenImpCasts()->getType();
    const clang::QualType whole = isArrow ? written->getPointeeType() : written;
    if (!whole.isNull() && whole->isRecordType() && isLibraryFunction(*callee))
      details.self->type = whole;
  }
  if (method != nullptr && method->isVirtual() && object != nullptr &&
      (member == nullptr || !member->hasQualifier())) {
    details.callee = method->getDevirtualizedMethod(object, false);
  }
  details.arguments = evaluateArguments(arguments, callee);
  if (details.callee == nullptr) {
    details.name = plainName(*callee);
    return callUnknown(details, "it makes a virtual call of '" + details.name + "'");
  }
  Operand result = callFunction(std::move(details));
  if (result.value.size() == 1) noteMultiplier(*call, result.value[0].term);
  return result;
}

/// The divisor behind a multiply-high is looked for beside its multiplier.
void Interpreter::noteMultiplier(const clang::CallExpr& call, Term product) {
  if (!effects::isHighProduct(product) || call.getNumArgs() != 2) return;
  const auto* multiplier = dyn_cast<clang::MemberExpr>(call.getArg(1)->IgnoreParenImpCasts());
  if (multiplier == nullptr || multiplier->getBase()->HasSideEffects(thread_.context) ||
      !isLibraryFunction(*call.getDirectCallee())) {
    return;
  }
  const Operand home = evaluate(multiplier->getBase());
  thread_.multiplierHomes[product] = multiplier->isArrow() ? thread_.pointee(home, &call) : home;
}

Operand Interpreter::callUnresolved(const clang::CallExpr& call) {
  const Expr* callee = call.getCallee()->IgnoreParens();
  llvm::ArrayRef<const Expr*> arguments = argumentsOf(call);
  if (llvm::isa<clang::CXXPseudoDestructorExpr>(callee)) return {};
  if (llvm::isa<clang::CXXOperatorCallExpr>(call)) callee = arguments.consume_front();
  LibraryCall details{.thread = thread_, .expression = &call, .type = thread_.context.DependentTy};
  if (const auto* name = dyn_cast<clang::UnresolvedLookupExpr>(callee)) {
    details.name = name->getName().getAsString();
    details.callee = soleCandidate(*name, arguments.size());
  } else if (const auto* member = dyn_cast<clang::CXXDependentScopeMemberExpr>(callee)) {
    details.name = member->getMember().getAsString();
    if (!member->isImplicitAccess()) details.self = evaluate(member->getBase());
  } else if (const auto* scoped = dyn_cast<clang::DependentScopeDeclRefExpr>(callee)) {
    details.name = scoped->getDeclName().getAsString();
  } else if (const auto* overloads = dyn_cast<clang::UnresolvedMemberExpr>(callee)) {
    details.name = overloads->getName().getAsString();
    details.callee = soleCandidate(*overloads, arguments.size());
    if (!overloads->isImplicitAccess()) details.self = evaluate(overloads->getBase());
  } else {
    const Term pointer = thread_.term(valueOf(callee));
    details.arguments = evaluateArguments(arguments, nullptr);
    details.type = call.getType();
    return callThroughPointer(std::move(details), pointer);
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
        const Term value = thread_.term(evaluate(argument.getArgument().getAsExpr()));
        templateConstants_[constant] = value;
      }
    }
  }
  // Of a library's overloads, the one that was found need not have the right type.
  const clang::QualType returned = details.callee->getReturnType();
  if (!isLibraryFunction(*details.callee) || returned->isVoidType()) details.type = returned;
  return callFunction(std::move(details));
}

Operand Interpreter::callThroughPointer(LibraryCall call, Term pointer) {
  std::optional<Operand> result;
  for (const Target& target : targetsOf(pointer)) {
    call.callee = calleeAt(target.base, call);
    if (call.callee != nullptr) {
      call.type = call.callee->getReturnType();
      coverage_.calledThroughPointer.insert(call.callee->getCanonicalDecl());
    }
    run_.branch(
        target.condition,
        [&] {
          Operand value = call.callee != nullptr
                              ? callFunction(call)
                              : callUnknown(call, "it calls a function through a pointer");
          if (result) {
            value = thread_.load(value);
            value.value = choose(target.condition, value.value, thread_.load(*result).value);
          }
          result = std::move(value);
        },
        [] {});
  }
  return result.value_or(Operand{});
}

Operand Interpreter::callUnknown(LibraryCall& call, const std::string& gap) {
  if (observer_ != nullptr) observer_->noteUnknownCall(call);
  const bool isFollowed = run_.isDead() || (run_.onHost && runCallbacks(call));
  coverage_.mark(call.expression, isFollowed ? Coverage::kFollowed : Coverage::kUnknownCall);
  if (run_.onHost) {
    if (call.callee != nullptr)
      thread_.forget(hooks_.helpers->globalsChangedBy(*call.callee).getArrayRef(), call.key());
    return effects::unknown(call);
  }
  if (!run_.isDead()) run_.noteGap(gap);
  // The callee may well tell the threads apart.
  thread_.threadIdx(0);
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
  if (isLibrary && !definition->isConstexpr() && !definition->isDefaulted() &&
      !isThinWrapper(*definition) && (run_.onHost || !isThirdParty(*definition)))
    return nullptr;
  if (!run_.onHost || hooks_.leadsToLaunch(*definition)) return definition;
  return helperDepth_ < kDeepestHostHelper && hooks_.helpers->isWorthFollowing(*definition)
             ? definition
             : nullptr;
}

Operand Interpreter::callFunction(LibraryCall call) {
  const FunctionDecl& callee = *call.callee;
  if (run_.isDead()) {
    if (coverage_.isWhole) coverage_.mark(call.expression, Coverage::kFollowed);
    return call.nothing();
  }
  if (thread_.unit.instantiate && !callee.isDefined() && callee.isImplicitlyInstantiable())
    thread_.unit.instantiate(callee);
  // Older code declares the built-in functions itself.
  const bool isLibrary =
      isLibraryFunction(callee) || (!callee.isDefined() && hasBuiltInName(callee));
  if (endsRun(callee)) {
    run_.require(thread_.pool.boolean(false));
    return call.nothing();
  }
  const auto invoke = [this](LibraryCall inner) { return callFunction(std::move(inner)); };
  if (isLibrary) {
    call.name = plainName(callee);
    call.invoke = invoke;
    if (auto result = observer_ != nullptr ? observer_->callLibrary(call) : std::nullopt)
      return *result;
    if (auto result = callAlgorithm(call)) return *result;
    call.invoke = nullptr;
    const auto [known, isNew] = entries_.try_emplace(&callee);
    if (isNew) known->second = libraryEntry(callee);
    const LibraryEntry entry = known->second;
    call.variant = entry.variant;
    if (run_.onHost && launchThroughRuntime(call)) return effects::ignore(call);
    if (auto result = run_.onHost ? callStdFunction(call) : std::nullopt) return *result;
    if (entry.effect != nullptr) {
      call.invoke = invoke;
      return entry.effect(call);
    }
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
  const std::string gap = "'" + call.name + "' is recursive, or its calls nest too deeply";
  if (!run_.onHost) run_.noteGap(gap, true);
  return callUnknown(call, gap);
}

}  // namespace crl
