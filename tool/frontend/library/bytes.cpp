#include "frontend/library/bytes.h"

namespace crl {

AccessRequest bytesAt(SymbolicThread& thread, const clang::Stmt* statement, Term address,
                      std::int64_t size, const clang::Expr* source) {
  AccessRequest request =
      thread.request(SymbolicThread::place(address, thread.context.CharTy, source), statement);
  request.width = size;
  request.valueRange = {};
  request.shape = size == 1 ? Shape::Scalar : Shape::Aggregate;
  return request;
}

void forEachPiece(SymbolicThread& thread, const clang::Stmt* statement, Term bytes,
                  llvm::function_ref<void(Term, std::int64_t)> body) {
  // Up to this size a copy is one access, like that of a structure. A longer one is a loop.
  constexpr std::int64_t kLargestWholeCopy = 1024;
  if (bytes.is(Op::Constant) && bytes->value <= kLargestWholeCopy) {
    if (bytes->value > 0) body(thread.pool.constant(0), bytes->value);
    return;
  }
  thread.forEach(statement, bytes, [&](Term offset) { body(offset, 1); });
}

void copyBytes(SymbolicThread& thread, const clang::Stmt* statement, const Operand& to,
               const Operand& from, Term bytes, Ending ending) {
  forEachPiece(thread, statement, bytes, [&](Term offset, std::int64_t size) {
    AccessRequest load = bytesAt(thread, statement, from.address + offset, size, from.source);
    AccessRequest store = bytesAt(thread, statement, to.address + offset, size, to.source);
    load.completion = store.completion = ending.completion;
    load.barrier = store.barrier = ending.barrier;
    // One `cp.async` moves an aligned word whole.
    if (store.isAsync() && (size == 4 || size == kPointerSize)) store.shape = Shape::Scalar;
    store.value = thread.memory.load(std::move(load));
    thread.memory.store(std::move(store));
  });
}

}  // namespace crl
