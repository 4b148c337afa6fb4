#include "frontend/library/bytes.h"
#include "frontend/library/effects.h"
#include "frontend/library/sync_events.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

/// What a function's name, or cub's modifier, says about the caches.
llvm::StringRef cacheHintOf(const LibraryCall& call) {
  const auto* list =
      call.callee != nullptr ? call.callee->getTemplateSpecializationArgs() : nullptr;
  const llvm::StringRef modifier =
      list != nullptr && list->size() > 0 ? enumeratorOf((*list)[0]) : "";
  return modifier.empty() ? llvm::StringRef(call.name) : modifier;
}

/// Those that are never dropped and pass the first cache serve for flags as `volatile` does.
AccessRequest withCacheHint(LibraryCall& call, const Operand& target) {
  const llvm::StringRef hint = cacheHintOf(call);
  AccessRequest request = call.machine.request(target, call.expression);
  request.isNonCoherent = hint == "__ldg" || hint == "LOAD_LDG";
  request.isVolatile |=
      llvm::is_contained({"__ldcv", "__ldcg", "LOAD_CV", "LOAD_CG", "LOAD_VOLATILE", "__stwt",
                          "STORE_WT", "STORE_VOLATILE"},
                         hint);
  return request;
}

bool takesPointer(const LibraryCall& call) {
  return !call.arguments.empty() && !call.arguments[0].type->isRecordType();
}

}  // namespace

Operand loadThrough(LibraryCall& call) {
  if (!takesPointer(call)) return unknown(call);
  Machine& machine = call.machine;
  const Operand source = call.pointee(0);
  Operand result{.type = source.type.getUnqualifiedType(),
                 .source = call.expression,
                 .value = machine.memory.load(withCacheHint(call, source))};
  if (!result.type->isPointerType()) return result;
  return machine.scalar(machine.pointee(result, nullptr).address, result.type, call.expression);
}

Operand storeThrough(LibraryCall& call) {
  if (call.arguments.size() != 2 || !takesPointer(call)) return unknown(call);
  Machine& machine = call.machine;
  const Operand target = call.pointee(0);
  AccessRequest store = withCacheHint(call, target);
  store.value = slice(machine.load(call.arguments[1]).value, 0, store.width);
  machine.memory.store(std::move(store));
  return call.nothing();
}

Operand copy(LibraryCall& call) {
  const Operand to = call.pointee(0);
  copyBytes(call.machine, call.expression, to, call.pointee(1), call.term(2));
  return call.type->isVoidType() ? call.nothing() : call.result(to.address);
}

Operand fill(LibraryCall& call) {
  const Term to = call.pointee(0).address;
  const Term byte = call.term(1);
  forEachPiece(call.machine, call.expression, call.term(2), [&](Term offset, std::int64_t size) {
    AccessRequest store =
        bytesAt(call.machine, call.expression, to + offset, size, call.expression);
    const bool isPlain = size == 1 || byte.equals(0);
    store.value = scalarValue(isPlain ? byte : call.machine.pool.operation("repeat", byte), size);
    call.machine.memory.store(std::move(store));
  });
  return call.result(to);
}

Operand swap(LibraryCall& call) {
  if (call.arguments.size() != 2 || call.arguments[0].type->isArrayType()) return unknown(call);
  Machine& machine = call.machine;
  const Operand first = machine.load(call.arguments[0]);
  machine.store(call.arguments[0], machine.load(call.arguments[1]).value, call.expression);
  machine.store(call.arguments[1], first.value, call.expression);
  return call.nothing();
}

Operand updateState(LibraryCall& call) {
  Machine& machine = call.machine;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.arguments[i].type->isPointerType()) continue;
    const Operand state = call.pointee(i);
    const Term present = machine.term(state);
    const Term next = machine.pool.operation("advance", present);
    const bool isOfBlock = recordName(state.type).contains("Mtgp");
    if (isOfBlock) {
      // A block shares a Mersenne Twister, which its first thread moves on between two barriers.
      addBarrier(machine, call.expression, {Scope::Block});
      machine.run.branch(eq(machine.threadInBlock(), 0), [&] { call.assign(state, next); }, [] {});
      addBarrier(machine, call.expression, {Scope::Block});
    } else {
      call.assign(state, next);
    }
    if (isOfBlock || present.has(kUnknown))
      return call.result(machine.run.groupValue(call.key(), {}, kData));
    // Any number may come, but generators in one state give the same.
    Terms inputs{present};
    for (const Operand& argument : llvm::drop_begin(call.arguments, i + 1))
      inputs.push_back(machine.term(argument));
    const Symbol draw{.role = Role::Operation, .name = kRandomNumber, .traits = kData};
    return call.result(machine.pool.apply(
        machine.run.symbolAt(llvm::hash_combine(call.name, inputs.size()), draw), inputs));
  }
  return pure(call);
}

Operand writeResults(LibraryCall& call) {
  Machine& machine = call.machine;
  Terms inputs;
  for (const Operand& argument : call.arguments) {
    if (!argument.type->isPointerType()) inputs.push_back(machine.term(argument));
  }
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.arguments[i].type->isPointerType()) continue;
    const Operand output = call.pointee(i);
    if (output.type.isConstQualified() || i + 1 < call.arguments.size() - 1) continue;
    const Term value = machine.pool.operation(call.name + std::to_string(i), inputs);
    call.assign(output, value);
  }
  return call.result(machine.pool.operation(call.name, inputs));
}

}  // namespace crl::effects
