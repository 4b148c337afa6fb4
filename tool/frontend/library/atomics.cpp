#include "frontend/library/effects.h"
#include "frontend/library/sync_events.h"
#include "frontend/library/thread_scope.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

/// As `std::memory_order` and nvcc's built-ins number them.
enum Order : std::uint8_t { kRelaxed, kConsume, kAcquire, kRelease, kAcquireRelease, kSequential };

constexpr const char* kChosenAtRunTime = "a memory order or scope that is not constant";

bool acquires(std::int64_t order) { return order != kRelaxed && order != kRelease; }

/// `subject` is an access or a fence. One of an unknown order is relaxed, beside opaque code.
void applyOrder(LibraryCall& call, auto& subject, Term order) {
  const std::int64_t value = order.constant().value_or(kRelaxed);
  subject.acquires = acquires(value);
  subject.releases = value >= kRelease;
  if (!order.is(Op::Constant))
    addOpaque(call.thread, call.expression, {Scope::Device}, kBoth, kChosenAtRunTime);
}

void applyFailureOrder(AccessRequest& request, Term order) {
  request.isRelaxedOnFailure = request.acquires && !acquires(order.constant().value_or(kRelaxed));
}

/// From one of nvcc's `__NV_THREAD_SCOPE_*`.
Scope builtInScopeOf(std::int64_t number) {
  static constexpr std::array kScopes = {Scope::Thread, Scope::Block, Scope::Cluster,
                                         Scope::Device};
  return number >= 0 && number < std::ssize(kScopes) ? kScopes[number] : Scope::System;
}

Operand fenceWith(LibraryCall& call, Term order, Scope scope) {
  Sync fence{.kind = SyncKind::Fence, .scope = scope};
  applyOrder(call, fence, order);
  addSync(call.thread, call.expression, fence);
  return call.nothing();
}

/// A fence whose arguments are an order and, unless it is the system's, a scope.
Operand fenceOfArguments(LibraryCall& call, Scope (*toScope)(std::int64_t)) {
  if (call.arguments.size() < 2) return fenceWith(call, call.term(0), Scope::System);
  const auto scope = call.term(1).constant();
  return scope ? fenceWith(call, call.term(0), toScope(*scope)) : unknownCollective(call);
}

AccessRequest atomicOn(LibraryCall& call, const Operand& target, Scope scope) {
  AccessRequest request = call.thread.request(target, call.expression);
  request.atomic = static_cast<AtomicOp>(call.variant);
  request.scope = scope;
  return request;
}

bool subtracts(llvm::StringRef name) {
  return name.contains_insensitive("sub") || name.starts_with("operator-");
}

/// What `&x`, or any other pointer, is quoted as.
Operand targetOf(LibraryCall& call) {
  Operand target = call.pointee(0);
  if (call.arguments.empty() || call.arguments[0].source == nullptr) return target;
  target.source = call.arguments[0].source->IgnoreParenImpCasts();
  const auto* address = llvm::dyn_cast<clang::UnaryOperator>(target.source);
  if (address != nullptr && address->getOpcode() == clang::UO_AddrOf)
    target.source = address->getSubExpr();
  return target;
}

}  // namespace

Operand atomicFunction(LibraryCall& call) {
  const llvm::StringRef name = call.name;
  Scope scope = name.ends_with("_block") ? Scope::Block : Scope::Device;
  if (name.ends_with("_system")) scope = Scope::System;
  AccessRequest request = atomicOn(call, targetOf(call), scope);
  const bool wraps = request.atomic == AtomicOp::Increment;
  request.operand = wraps ? call.thread.pool.constant(1) : call.term(1);
  if (wraps) request.comparand = call.term(1);
  if (subtracts(name)) request.operand = -request.operand;
  if (request.atomic == AtomicOp::CompareExchange) {
    request.comparand = request.operand;
    request.operand = call.term(2);
  }
  return call.result(call.thread.memory.update(std::move(request)));
}

Operand atomicBuiltIn(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  AccessRequest request =
      atomicOn(call, targetOf(call),
               builtInScopeOf(call.term(call.arguments.size() - 1).constant().value_or(-1)));
  const AtomicOp operation = request.atomic;
  // The generic forms take and give their values through pointers.
  const bool isGeneric = llvm::is_contained({AtomicOp::Load, AtomicOp::Store, AtomicOp::Exchange,
                                             AtomicOp::CompareExchange},
                                            operation) &&
                         !llvm::StringRef(call.name).ends_with("_n");
  const bool compares = operation == AtomicOp::CompareExchange;
  std::size_t next = 1;
  if (compares) request.comparand = thread.term(call.pointee(next++));
  if (operation != AtomicOp::Load) {
    const Term value = isGeneric ? thread.term(call.pointee(next++)) : call.term(next++);
    request.operand = subtracts(call.name) ? -value : value;
  }
  const bool givesThroughPointer = isGeneric && !compares && operation != AtomicOp::Store;
  // What comes before the order is that pointer, or whether a comparison is weak.
  applyOrder(call, request, call.term(next + (givesThroughPointer || compares ? 1 : 0)));
  if (compares) applyFailureOrder(request, call.term(next + 2));
  const Term expected = request.comparand;
  const Term old = thread.memory.update(std::move(request));
  if (compares || givesThroughPointer) call.assign(call.pointee(compares ? 1 : next), old);
  return call.result(compares ? eq(old, expected) : old);
}

Operand atomicReference(LibraryCall& call) {
  if (call.arguments.size() != 1) return unknown(call);
  const Operand& referent = call.arguments[0];
  if (recordName(referent.type) == "atomic_ref") return call.thread.load(referent);
  return call.result(call.thread.addressOf(referent));
}

Operand atomicMethod(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  if (!call.self) return unknown(call);
  const auto parameters = templateArguments(call.self->type);
  const bool isTyped =
      !parameters.empty() && parameters[0].getKind() == clang::TemplateArgument::Type;
  const bool isReference = recordName(call.self->type) == "atomic_ref";
  const Operand target = SymbolicThread::place(
      isReference ? thread.term(*call.self) : thread.addressOf(*call.self),
      isTyped ? parameters[0].getAsType() : thread.context.IntTy, call.self->source);
  AccessRequest request = atomicOn(call, target, scopeOfType(call.self->type));

  Terms operands;
  Terms orders;
  for (const Operand& argument : call.arguments) {
    const clang::EnumDecl* enumeration = argument.type->getAsEnumDecl();
    if (enumeration == nullptr || enumeration->getName() != "memory_order") {
      operands.push_back(thread.term(argument));
    } else {
      orders.push_back(thread.term(argument));
    }
  }
  applyOrder(call, request, orders.empty() ? thread.pool.constant(kSequential) : orders[0]);
  if (orders.size() > 1) applyFailureOrder(request, orders[1]);
  const bool steps = call.name == "operator++" || call.name == "operator--";
  request.operand = steps || operands.empty() ? thread.pool.constant(1) : operands.back();
  if (call.name == "clear") request.operand = thread.pool.constant(0);
  if (subtracts(call.name)) request.operand = -request.operand;
  const bool compares = request.atomic == AtomicOp::CompareExchange && !operands.empty();
  if (compares) request.comparand = operands[0];
  const Term amount = request.operand;
  const Term old = thread.memory.update(std::move(request));
  call.type = call.type.getNonReferenceType();

  if (call.name == "wait")
    addSync(thread, call.expression, {.kind = SyncKind::Spin, .condition = ne(old, amount)});
  if (compares) {
    thread.store(call.arguments[0], thread.scalar(old, target.type).value, call.expression);
    return call.result(eq(old, operands[0]));
  }
  if (call.name == "operator&=") return call.result(bitAnd(old, amount));
  if (call.name == "operator|=") return call.result(bitOr(old, amount));
  if (call.name == "operator^=") return call.result(bitXor(old, amount));
  if (call.name == "operator=") return call.result(amount);
  const bool givesNewValue =
      call.name == "operator+=" || call.name == "operator-=" || (steps && operands.empty());
  return call.result(givesNewValue ? old + amount : old);
}

Operand atomicOnPointer(LibraryCall& call) {
  if (call.arguments.empty() || !call.arguments[0].type->isPointerType())
    return unknownCollective(call);
  call.self = targetOf(call);
  if (static_cast<AtomicOp>(call.variant) == AtomicOp::CompareExchange && call.arguments.size() > 1)
    call.arguments[1] = call.pointee(1);
  call.arguments.erase(call.arguments.begin());
  return atomicMethod(call);
}

/// A binary semaphore is a lock, and any other a counter to wait on.
Operand semaphore(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  if (!call.self) return unknownCollective(call);
  const auto parameters = templateArguments(call.self->type);
  const bool isLock = !parameters.empty() && integerArgument(parameters.take_back(), 0) == 1;
  const Operand count =
      SymbolicThread::place(thread.addressOf(*call.self), thread.context.IntTy, call.self->source);
  AccessRequest request = atomicOn(call, count, scopeOfType(call.self->type));
  request.atomic = isLock ? AtomicOp::Exchange : AtomicOp::Add;
  request.releases = call.name == "release";
  request.acquires = !request.releases;
  if (request.releases) {
    request.operand = isLock || call.arguments.empty() ? thread.pool.constant(1) : call.term(0);
  } else {
    request.operand = thread.pool.constant(isLock ? 0 : -1);
  }
  const Term old = thread.memory.update(std::move(request));
  const Term wasFree = isLock ? truth(old) : ge(old, 1);
  if (call.name == "acquire")
    addSync(thread, call.expression, {.kind = SyncKind::Spin, .condition = wasFree});
  return call.type->isVoidType() ? call.nothing() : call.result(wasFree);
}

Operand fence(LibraryCall& call) {
  return fenceWith(call, call.thread.pool.constant(kSequential), static_cast<Scope>(call.variant));
}

Operand orderedFence(LibraryCall& call) { return fenceOfArguments(call, scopeOf); }

Operand builtInFence(LibraryCall& call) { return fenceOfArguments(call, builtInScopeOf); }

}  // namespace crl::effects
