// Launchers that the host keeps in a `std::function`, or hands to code that is not followed.

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/census/stores.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/library/library_table.h"
#include "frontend/source/declarations.h"
#include "frontend/source/statement_site.h"
#include "model/arithmetic.h"

namespace crl {

using clang::FunctionDecl;

namespace {

bool isStdFunction(clang::QualType type) {
  return recordName(type) == "function" && type->getAsCXXRecordDecl()->isInStdNamespace();
}

llvm::SmallVector<const clang::DeclRefExpr*, 2> capturesAssignedBy(const FunctionDecl& lambda) {
  llvm::SmallVector<const clang::DeclRefExpr*, 2> names;
  anyWithin(lambda.getBody(), [&](const clang::Stmt& node) {
    const clang::Expr* target = targetOf(node);
    while (const auto* member = llvm::dyn_cast_or_null<clang::MemberExpr>(target))
      target = member->getBase();
    const auto* name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(target);
    if (name != nullptr && name->refersToEnclosingVariableOrCapture()) names.push_back(name);
    return false;
  });
  return names;
}

/// Python calls such a function, so its arguments are inputs, like those of an exported one.
bool bindsToPython(const LibraryCall& call) {
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  return method != nullptr && !isUsers(*method->getParent()) &&
         llvm::is_contained({"def", "def_static", "impl"}, call.name);
}

}  // namespace

std::vector<Value> Interpreter::anyArguments(const FunctionDecl& function) {
  std::vector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    const Term term = thread_.pool.variable(
        {Role::Parameter, parameter->getNameAsString(), thread_.types.rangeOf(type)});
    arguments.push_back(thread_.scalar(term, type).value);
  }
  return arguments;
}

Term Interpreter::callableOf(const Operand& operand) {
  const clang::QualType type = operand.type;
  if (type->isFunctionType() || type->isFunctionPointerType() || type->isVoidPointerType() ||
      isStdFunction(type))
    return thread_.term(operand);
  if (type->isMemberFunctionPointerType() && operand.source != nullptr) {
    const auto* address = llvm::dyn_cast<clang::UnaryOperator>(operand.source->IgnoreImplicit());
    const auto* name =
        address ? llvm::dyn_cast<clang::DeclRefExpr>(address->getSubExpr()) : nullptr;
    const FunctionDecl* method = name != nullptr ? name->getDecl()->getAsFunction() : nullptr;
    return method != nullptr ? thread_.functionAddress(*method) : Term();
  }
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!Types::hasLayout(record) || !isUsers(*record)) return {};
  const auto operators = callOperatorsOf(*record);
  const auto* body =
      operators.isSingleResult() ? llvm::dyn_cast<FunctionDecl>(operators.front()) : nullptr;
  if (body == nullptr || !hooks_.leadsToLaunch(*body)) return {};
  const Term copy =
      thread_.memory.declareConstant(thread_.load(operand).value, thread_.types.sizeOf(type));
  closures_[copy] = {body, SymbolicThread::place(copy, type, operand.source)};
  return copy;
}

const FunctionDecl* Interpreter::calleeAt(Term address, LibraryCall& call) const {
  call.self.reset();
  if (!address.exists()) return nullptr;
  const auto closure = closures_.find(address);
  if (closure == closures_.end()) return thread_.functionAt(address);
  call.self = closure->second.object;
  return closure->second.body;
}

/// A `std::function` holds the address of its function, or of a copy of its closure.
std::optional<Operand> Interpreter::callStdFunction(LibraryCall& call) {
  if (call.name == "bind" && call.callee->isInStdNamespace()) return callUnknown(call, "");
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  if (method == nullptr || !isStdFunction(thread_.context.getCanonicalTagType(method->getParent())))
    return std::nullopt;
  if (method->getOverloadedOperator() == clang::OO_Call && call.self) {
    const Term callable = thread_.term(*call.self);
    return callThroughPointer(std::move(call), callable);
  }
  const bool assigns = method->getOverloadedOperator() == clang::OO_Equal && call.self;
  if (call.arguments.size() != 1 || !(assigns || llvm::isa<clang::CXXConstructorDecl>(method)))
    return std::nullopt;
  const Term callable = callableOf(call.arguments[0]);
  if (!callable.exists()) return std::nullopt;
  coverage_.mark(call.expression, Coverage::kFollowed);
  if (!assigns) return call.result(callable);
  call.assign(*call.self, callable);
  return call.self;
}

bool Interpreter::runCallbacks(const LibraryCall& call) {
  bool ranAny = false;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const Term callable = callableOf(argument);
    if (!callable.exists()) continue;
    // `std::thread` and its kin pass on the arguments that follow.
    const bool passesOn = llvm::is_contained(
        {"thread", "jthread", "async", "bind", "invoke", "call_once"}, call.name);
    const auto following = llvm::ArrayRef(call.arguments).drop_front(index + 1);
    for (const Target& target : targetsOf(callable)) {
      LibraryCall callback{.thread = thread_, .expression = call.expression};
      callback.callee = calleeAt(target.base, callback);
      if (callback.callee == nullptr) continue;
      if (callback.callee->hasAttr<clang::CUDAGlobalAttr>()) {
        if (call.callee == nullptr || !isLibraryFunction(*call.callee) ||
            call.name == "cudaGetFuncBySymbol")
          launch(callable,
                 {.call = call.expression, .standing = Launch::kPossible, .hasStandIns = true},
                 nullptr);
      } else if (hooks_.leadsToLaunch(*callback.callee)) {
        ranAny = true;
        runCallback(std::move(callback), target.condition,
                    passesOn ? following : llvm::ArrayRef<Operand>(), bindsToPython(call));
      }
    }
  }
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    forgetCaptures(argument, call.key(index));
  return ranAny;
}

void Interpreter::forgetCaptures(const Operand& closure, StepKey key) {
  const clang::CXXRecordDecl* record = closure.type->getAsCXXRecordDecl();
  if (!Types::hasLayout(record) || !record->isLambda()) return;
  for (const clang::DeclRefExpr* name : capturesAssignedBy(*record->getLambdaCallOperator())) {
    AccessRequest request = thread_.request(variable(*name->getDecl(), name), name);
    request.key = llvm::hash_combine(key, name);
    request.writes = true;
    thread_.memory.touch(request, "a variable that a callback changes");
  }
}

void Interpreter::runCallback(LibraryCall callback, Term condition, llvm::ArrayRef<Operand> given,
                              bool isEntryPoint) {
  if (run_.rehearsing) return;
  const FunctionDecl& callee = *callback.callee;
  callback.type = callee.getReturnType();
  const llvm::SaveAndRestore hasStandIns(hasStandIns_);
  if (!callback.self && callee.isCXXInstanceMember() && given.empty()) {
    callback.self = SymbolicThread::place(thread_.memory.declare({.name = "this"}), {}, nullptr);
    hasStandIns_ |= !isEntryPoint;
  } else if (!callback.self && callee.isCXXInstanceMember()) {
    const Operand& object = given.consume_front();
    callback.self = object.type->isRecordType() ? object : thread_.pointee(object, object.source);
  }
  for (const auto [index, parameter, value] :
       llvm::enumerate(callee.parameters(), anyArguments(callee))) {
    // A placeholder, or a wrapper such as `std::ref`, is not the argument itself.
    const bool isGiven = given.size() == callee.getNumParams() &&
                         given[index].type->getAsCXXRecordDecl() ==
                             parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    hasStandIns_ |= !isGiven && !isEntryPoint;
    callback.arguments.push_back(isGiven ? given[index] : argumentFor(*parameter, value));
  }
  coverage_.calledThroughPointer.insert(callee.getCanonicalDecl());
  runForLaunches([&] {
    run_.path = run_.path && condition;
    callFunction(std::move(callback));
  });
}

void Interpreter::runForLaunches(llvm::function_ref<void()> code) {
  if (followsOneThread()) return;
  Run::State before = run_.state();
  const llvm::SaveAndRestore jumps(run_.jumps, {});
  code();
  run_.restore(std::move(before));
}

}  // namespace crl
