#include "frontend/census/code.h"
#include "frontend/library/effects.h"
#include "frontend/library/host_calls.h"
#include "frontend/library/reach.h"
#include "frontend/library/sync_events.h"

namespace crl::effects {
namespace {

void touch(LibraryCall& call, const Reach& reach, const std::string& reason, unsigned ordinal) {
  AccessRequest request = call.thread.request(reach.place, call.expression);
  request.key = call.key(ordinal);
  request.writes = reach.isWritable;
  if (!reach.isWhole && !reach.place.type->isPointerType()) request.width = 0;
  call.thread.memory.touch(request, reason);
}

std::string reasonFor(const LibraryCall& call) {
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (method != nullptr && method->isVirtual()) return "the class behind '" + call.name + "'";
  if (!call.name.empty()) return "a call of '" + call.name + "'";
  const bool isIndirect = llvm::isa_and_nonnull<clang::CallExpr>(call.expression) &&
                          !call.expression->isInstantiationDependent();
  return isIndirect ? "a call through a pointer" : "a call that could not be resolved";
}

/// Applies an uninterpreted function to the arguments. It also gives what the call changes.
Operand applyOpaque(LibraryCall& call, Terms inputs) {
  SymbolicThread& thread = call.thread;
  const auto reach = reachOf(call);
  // C's mathematical functions give one further result through a pointer. An algorithm fills more.
  const bool isAlgorithm = call.callee != nullptr && !libraryOf(*call.callee).empty();
  const auto mayBeRange = [&](const Reach& target) {
    return !target.isWhole &&
           ((isAlgorithm && target.isWritable) || !thread.memory.isPrivate(target.place.address));
  };
  const bool assigns = call.name == "operator=";
  for (const Operand& argument : call.arguments) {
    if (!argument.isPlace() || argument.type->isPointerType())
      inputs.push_back(thread.term(argument));
  }
  if (call.self && !call.self->isPlace()) inputs.push_back(thread.term(*call.self));
  for (const auto [index, target] : llvm::enumerate(reach)) {
    if (mayBeRange(target)) {
      touch(call, target, reasonFor(call), 16 + index);
    } else if (!assigns || index > 0) {
      const Operand value = thread.load(target.place);
      if (!value.value.empty()) inputs.push_back(thread.term(value));
    }
  }
  const auto applied = [&](std::size_t output, clang::QualType type) {
    Terms arguments = inputs;
    arguments.push_back(
        thread.pool.constant(static_cast<std::int64_t>(output) * 64 + thread.types.sizeOf(type)));
    return thread.pool.operation(call.name, arguments);
  };
  for (const auto [index, target] : llvm::enumerate(reach)) {
    if (target.isWritable && !mayBeRange(target))
      call.assign(target.place, applied(index + 1, target.place.type));
  }
  if (call.type->isReferenceType()) {
    const bool isOperator = llvm::StringRef(call.name).ends_with("=") ||
                            call.name == "operator++" || call.name == "operator--";
    return isOperator && !reach.empty()
               ? reach[0].place
               : thread.unknown(call.expression, call.type, reasonFor(call));
  }
  return call.type->isVoidType() ? call.nothing() : call.result(applied(0, call.type));
}

}  // namespace

Operand ignore(LibraryCall& call) {
  // What is printed counts as used.
  for (const Operand& argument : call.arguments) {
    for (const Cell& cell : argument.value) {
      if (cell.term.has(kData))
        call.thread.run.synchronise(
            {.kind = SyncKind::Exchange, .scope = Scope::Thread, .condition = cell.term});
    }
  }
  return call.thread.unknown(call.expression, call.type, reasonFor(call));
}

Operand pure(LibraryCall& call) { return applyOpaque(call, {}); }

Operand fetch(LibraryCall& call) {
  const Symbol symbol{.role = Role::Operation, .name = "texture", .traits = kData};
  return applyOpaque(call, {call.thread.pool.apply(call.thread.run.symbolAt(0, symbol))});
}

Operand unknown(LibraryCall& call) {
  if (call.thread.run.onHost) return callOnHost(call, reasonFor(call));
  const auto reach = reachOf(call);
  for (const auto [index, target] : llvm::enumerate(reach))
    touch(call, target, reasonFor(call), 16 + index);
  return ignore(call);
}

Operand unknownCollective(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  addOpaque(thread, call.expression, {Scope::Device}, kBoth, reasonFor(call));
  thread.threadIdx(0);  // It may well tell the threads apart.
  return unknown(call);
}

}  // namespace crl::effects
