#include "frontend/library/bytes.h"
#include "frontend/library/effects.h"
#include "frontend/library/group_kind.h"
#include "frontend/library/sync_events.h"
#include "frontend/library/thread_scope.h"
#include "model/arithmetic.h"

// `memcpy_async` in its three libraries, and the pipelines that wait for it.

namespace crl::effects {
namespace {

/// `cp.async` moves from 4 to 16 bytes at once.
constexpr std::int64_t kSmallestChunk = 4;
constexpr std::int64_t kLargestChunk = 16;

struct Copy {
  Operand to;
  Operand from;
  Term bytes;
  std::int64_t alignment = 1;  ///< What the types promise.
  Ending ending;
};

std::int64_t alignmentOf(LibraryCall& call, std::size_t pointer, std::size_t size) {
  const clang::QualType element = call.pointee(pointer).type;
  const clang::QualType count = call.arguments[size].type;
  return std::max(element->isVoidType() ? 1 : call.thread.types.alignmentOf(element),
                  recordName(count) == "aligned_size_t"
                      ? integerArgument(templateArguments(count), 0).value_or(1)
                      : 1);
}

/// The threads take chunks in turn. Where their size is chosen at run time, or a bulk copy may take
/// over, any thread may copy any part.
void share(LibraryCall& call, ThreadGroup group, const Copy& copy) {
  SymbolicThread& thread = call.thread;
  const auto copyAt = [&](Term offset, Term bytes) {
    copyBytes(thread, call.expression,
              SymbolicThread::place(copy.to.address + offset, copy.to.type, call.expression),
              SymbolicThread::place(copy.from.address + offset, copy.from.type, call.expression),
              bytes, copy.ending);
  };
  const Term threads = group.count(call);
  if (threads.equals(1)) return copyAt(thread.pool.constant(0), copy.bytes);
  const Term rank = group.rank(call);
  const std::int64_t chunk = std::min(copy.alignment, kLargestChunk);
  const Term chunks = div(copy.bytes, chunk);
  const bool takeTurns = chunk >= kSmallestChunk &&
                         (chunk < kLargestChunk || copy.ending.completion != Completion::Phase);
  const Term rounds = takeTurns ? div(chunks + threads - 1, threads) : chunks;
  thread.forEach(call.expression, rounds, [&](Term round) {
    const Term index = takeTurns ? round * threads + rank : round;
    const Symbol copier{.role = Role::Operation,
                        .name = "the thread that copies",
                        .range = Interval::atLeast(0),
                        .traits = kData};
    const Term isOwn =
        takeTurns ? lt(index, chunks)
                  : eq(rank, thread.pool.apply(thread.run.symbolAt(call.key(6), copier), round));
    thread.run.branch(isOwn, [&] { copyAt(index * chunk, thread.pool.constant(chunk)); }, [] {});
  });
}

/// The barrier or pipeline that a copy of libcu++ is bound to.
Ending endingOf(LibraryCall& call, const Operand& owner) {
  if (recordName(owner.type) == "pipeline") {
    return {scopeOfType(owner.type) == Scope::Thread ? Completion::CopyGroup : Completion::Unknown};
  }
  if (!owner.isPlace()) return {Completion::Unknown};
  const BarrierId barrier = useBarrier(call.thread, call.expression, owner);
  return {barrier.offset.exists() ? Completion::Phase : Completion::Unknown, barrier};
}

void passStage(LibraryCall& call, clang::QualType pipeline, Half half) {
  addOpaque(call.thread, call.expression, {scopeOfType(pipeline)}, half,
            "the stages of a pipeline");
}

}  // namespace

Operand threadCopy(LibraryCall& call) {
  copyBytes(call.thread, call.expression, call.pointee(0), call.pointee(1), call.term(2),
            {Completion::CopyGroup});
  return call.nothing();
}

Operand groupCopy(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const std::size_t count = call.arguments.size();
  if (count != 4 && count != 5) return unknownCollective(call);
  Copy copy{.to = call.pointee(1),
            .from = call.pointee(count - 2),
            .bytes = call.term(count - 1),
            .alignment = alignmentOf(call, 1, count - 1),
            .ending = {Completion::CopyGroup}};
  // The longer form takes a number of elements for each side.
  if (count == 5)
    copy.bytes = minimum(call.term(2), copy.bytes) * thread.types.sizeOf(copy.to.type);
  share(call, ThreadGroup::of(call), copy);
  commitCopies(thread, call.expression);
  return call.nothing();
}

Operand groupWait(LibraryCall& call) {
  if (call.arguments.size() != 1) return unknownCollective(call);
  SymbolicThread& thread = call.thread;
  awaitCopies(thread, call.expression,
              thread.pool.constant(call.name == "wait" ? 0 : call.templateInteger(0).value_or(-1)));
  return groupSync(call);
}

Operand boundCopy(LibraryCall& call) {
  const std::size_t count = call.arguments.size();
  const std::size_t first = count - 4;
  if ((count != 4 && count != 5) || !call.arguments[first].type->isPointerType() ||
      !call.arguments[first + 1].type->isPointerType()) {
    return unknownCollective(call);
  }
  Copy copy{.to = call.pointee(first),
            .from = call.pointee(first + 1),
            .bytes = call.term(first + 2),
            .alignment = alignmentOf(call, first, first + 2),
            .ending = endingOf(call, call.arguments.back())};
  // This one ends the phase only if the bytes that the barrier expects are right.
  if (call.name == "memcpy_async_tx") copy.ending = {Completion::Unknown};
  share(call, first == 1 ? ThreadGroup::of(call) : ThreadGroup{ThreadGroup::Tile, 1}, copy);
  return ignore(call);
}

Operand commit(LibraryCall& call) {
  commitCopies(call.thread, call.expression);
  return call.nothing();
}

Operand wait(LibraryCall& call) {
  awaitCopies(call.thread, call.expression, call.term(0));
  return call.nothing();
}

Operand makePipeline(LibraryCall& call) {
  if (!call.arguments.empty()) ThreadGroup::of(call).synchronise(call);
  return ignore(call);
}

Operand pipelineStage(LibraryCall& call) {
  if (!call.self) return unknownCollective(call);
  const llvm::StringRef name = call.name;
  if (scopeOfType(call.self->type) != Scope::Thread) {
    passStage(call, call.self->type, static_cast<Half>(call.variant));
  } else if (name == "producer_commit") {
    commitCopies(call.thread, call.expression);
  } else if (name.starts_with("consumer_wait")) {
    addSync(call.thread, call.expression,
            {.kind = SyncKind::WaitForOldest, .scope = Scope::Thread, .count = -1});
  }
  return ignore(call);
}

Operand pipelineWait(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  awaitCopies(thread, call.expression, thread.pool.constant(call.templateInteger(0).value_or(-1)));
  return call.nothing();
}

Operand bindCopies(LibraryCall& call) {
  if (call.arguments.size() != 2 || !call.arguments[1].isPlace()) return unknownCollective(call);
  const Operand& barrier = call.arguments[1];
  useMbarrier(call.thread, call.expression, barrier, kBoth, scopeOfType(barrier.type));
  return call.nothing();
}

}  // namespace crl::effects
