#include "frontend/library/effects.h"
#include "frontend/library/sync_events.h"
#include "frontend/library/thread_scope.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

/// A completion function runs code of the user's in some thread that arrives.
bool hasCompletionFunction(clang::QualType barrier) {
  return llvm::any_of(templateArguments(barrier), [](const clang::TemplateArgument& argument) {
    return argument.getKind() == clang::TemplateArgument::Type &&
           recordName(argument.getAsType()) != "__empty_completion";
  });
}

/// Records `sync` on a `cuda::barrier`, or else that it does `half` in a way that is not followed.
void actOn(LibraryCall& call, const Operand& barrier, Sync sync, Half half, bool isExact = true) {
  SymbolicThread& thread = call.thread;
  sync.scope = scopeOfType(barrier.type);
  sync.barrier = useBarrier(thread, call.expression, barrier, sync.expected);
  if (hasCompletionFunction(barrier.type)) {
    thread.run.noteGap("a barrier in it has a completion function");
    isExact = false;
  }
  if (isExact && sync.barrier.offset.exists()) return addSync(thread, call.expression, sync);
  addOpaque(thread, call.expression, {sync.scope}, half, "a barrier's '" + call.name + "'",
            sync.barrier);
}

Operand placeOf(LibraryCall& call, const Operand& object) {
  return SymbolicThread::place(call.thread.addressOf(object), object.type, object.source);
}

}  // namespace

Operand blockBarrier(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  addBarrier(thread, call.expression, {Scope::Block});
  if (call.arguments.empty()) return call.nothing();
  // Where one thread alone can vote, as with a ticket, the block learns that thread's vote.
  const Term vote = truth(call.term(0));
  Substitution first;
  for (const Term id : thread.model.threadIdx) first.replace(id, thread.pool.constant(0));
  const bool needsAll = llvm::StringRef(call.name).ends_with_insensitive("_and");
  if (!needsAll && vote.has(kAtomicResult) && follows(eq(thread.model.threadIdx[0], 0), vote))
    return call.result(first(vote));
  const bool counts = !needsAll && !llvm::StringRef(call.name).ends_with_insensitive("_or");
  if (counts) thread.shuffles.handOver(vote);
  if (!counts && !vote.has(kThread | kPlaceholder | kWritten)) return call.result(vote);
  // Only votes on the contents of memory can come out any way.
  const unsigned traits = kData | kWritten | (vote.has(kData) ? 0 : kApproximate | kUnknown);
  return call.result(
      thread.run.groupValue(call.key(), {Scope::Block}, traits, {0, counts ? kLargestBlock : 1}));
}

Operand warpBarrier(LibraryCall& call) {
  addWarpBarrier(call.thread, call.expression, call.arguments.empty() ? Term() : call.term(0));
  return call.nothing();
}

Operand namedBarrier(LibraryCall& call) {
  passNamedBarrier(call.thread, call.expression, call.term(0),
                   call.arguments.size() > 1 ? call.term(1) : Term(), kBoth);
  return call.nothing();
}

Operand clusterBarrier(LibraryCall& call) {
  if (call.variant == kNeither) {
    arriveRelaxedAtCluster(call.thread, call.expression);
  } else {
    passGroupBarrier(call.thread, call.expression, kClusterBarrier,
                     static_cast<Half>(call.variant));
  }
  return call.nothing();
}

Operand initBarrier(LibraryCall& call) {
  if (call.arguments.size() < 2) return unknownCollective(call);
  actOn(call, call.pointee(0), {.kind = SyncKind::Init, .expected = call.term(1)}, kNeither);
  return call.nothing();
}

Operand passBarrier(LibraryCall& call) {
  if (!call.self) return unknownCollective(call);
  const Operand barrier = placeOf(call, *call.self);
  if ((call.variant & kSignals) != 0) {
    actOn(call, barrier, {.kind = SyncKind::Arrive}, kSignals,
          call.arguments.empty() || call.term(0).equals(1));
  }
  if ((call.variant & kWaits) != 0) actOn(call, barrier, {.kind = SyncKind::Await}, kWaits);
  return ignore(call);
}

Operand changeBarrier(LibraryCall& call) {
  if (!call.self && call.arguments.empty()) return unknownCollective(call);
  actOn(call, placeOf(call, call.self ? *call.self : call.arguments[0]), {},
        static_cast<Half>(call.variant), false);
  return ignore(call);
}

Operand mbarrier(LibraryCall& call) {
  useMbarrier(call.thread, call.expression, call.pointee(0), static_cast<Half>(call.variant),
              Scope::Block, call.variant == kNeither ? call.term(1) : Term());
  return ignore(call);
}

Operand latch(LibraryCall& call) {
  if (!call.self) return unknownCollective(call);
  addOpaque(call.thread, call.expression, {scopeOfType(call.self->type)},
            static_cast<Half>(call.variant), "the count of a latch");
  return ignore(call);
}

}  // namespace crl::effects
