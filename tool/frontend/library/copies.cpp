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
  AccessRequest request = call.thread.request(target, call.expression);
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
  SymbolicThread& thread = call.thread;
  const Operand source = call.pointee(0);
  Operand result{.type = source.type.getUnqualifiedType(),
                 .source = call.expression,
                 .value = thread.memory.load(withCacheHint(call, source))};
  if (!result.type->isPointerType()) return result;
  return thread.scalar(thread.pointee(result, nullptr).address, result.type, call.expression);
}

Operand storeThrough(LibraryCall& call) {
  if (call.arguments.size() != 2 || !takesPointer(call)) return unknown(call);
  SymbolicThread& thread = call.thread;
  const Operand target = call.pointee(0);
  AccessRequest store = withCacheHint(call, target);
  store.value = slice(thread.load(call.arguments[1]).value, 0, store.width);
  thread.memory.store(std::move(store));
  return call.nothing();
}

Operand copy(LibraryCall& call) {
  const Operand to = call.pointee(0);
  copyBytes(call.thread, call.expression, to, call.pointee(1), call.term(2));
  return call.type->isVoidType() ? call.nothing() : call.result(to.address);
}

Operand fill(LibraryCall& call) {
  const Term to = call.pointee(0).address;
  const Term byte = call.term(1);
  forEachPiece(call.thread, call.expression, call.term(2), [&](Term offset, std::int64_t size) {
    AccessRequest store = bytesAt(call.thread, call.expression, to + offset, size, call.expression);
    const bool isPlain = size == 1 || byte.equals(0);
    store.value = scalarValue(isPlain ? byte : call.thread.pool.operation("repeat", byte), size);
    call.thread.memory.store(std::move(store));
  });
  return call.result(to);
}

Operand swap(LibraryCall& call) {
  if (call.arguments.size() != 2 || call.arguments[0].type->isArrayType()) return unknown(call);
  SymbolicThread& thread = call.thread;
  const Operand first = thread.load(call.arguments[0]);
  thread.store(call.arguments[0], thread.load(call.arguments[1]).value, call.expression);
  thread.store(call.arguments[1], first.value, call.expression);
  return call.nothing();
}

Operand updateState(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.arguments[i].type->isPointerType()) continue;
    const Operand state = call.pointee(i);
    const Term present = thread.term(state);
    const Term next = thread.pool.operation("advance", present);
    const bool isOfBlock = recordName(state.type).contains("Mtgp");
    if (isOfBlock) {
      // A block shares a Mersenne Twister, which its first thread moves on between two barriers.
      addBarrier(thread, call.expression, {Scope::Block});
      thread.run.branch(eq(thread.threadInBlock(), 0), [&] { call.assign(state, next); }, [] {});
      addBarrier(thread, call.expression, {Scope::Block});
    } else {
      call.assign(state, next);
    }
    if (isOfBlock || present.has(kUnknown))
      return call.result(thread.run.groupValue(call.key(), {}, kData));
    // Any number may come, but generators in one state give the same.
    Terms inputs{present};
    for (const Operand& argument : llvm::drop_begin(call.arguments, i + 1))
      inputs.push_back(thread.term(argument));
    const Symbol draw{.role = Role::Operation, .name = kRandomNumber, .traits = kData};
    return call.result(thread.pool.apply(
        thread.run.symbolAt(llvm::hash_combine(call.name, inputs.size()), draw), inputs));
  }
  return pure(call);
}

Operand writeResults(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  Terms inputs;
  for (const Operand& argument : call.arguments) {
    if (!argument.type->isPointerType()) inputs.push_back(thread.term(argument));
  }
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.arguments[i].type->isPointerType()) continue;
    const Operand output = call.pointee(i);
    if (output.type.isConstQualified() || i + 1 < call.arguments.size() - 1) continue;
    const Term value = thread.pool.operation(call.name + std::to_string(i), inputs);
    call.assign(output, value);
  }
  return call.result(thread.pool.operation(call.name, inputs));
}

}  // namespace crl::effects
