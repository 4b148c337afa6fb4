#include "frontend/library/sync_events.h"

namespace crl {
namespace {

constexpr const char* kClusterReason = "the cluster's barrier";
constexpr std::int64_t kBarrierBytes = 8;

void addHalves(SymbolicThread& thread, const clang::Stmt* call, Sync sync, Half half) {
  for (const auto& [part, kind] :
       {std::pair(kSignals, SyncKind::Arrive), std::pair(kWaits, SyncKind::Await)}) {
    sync.kind = kind;
    if ((half & part) != 0) addSync(thread, call, sync);
  }
}

}  // namespace

void addSync(SymbolicThread& thread, const clang::Stmt* call, Sync sync) {
  sync.site = thread.sites.at(call, call);
  thread.run.synchronise(std::move(sync));
}

void addBarrier(SymbolicThread& thread, const clang::Stmt* call, Group group, Sync details) {
  details.scope = group.scope;
  details.count = group.size;
  addSync(thread, call, std::move(details));
}

void addWarpBarrier(SymbolicThread& thread, const clang::Stmt* call, Term mask) {
  Sync details;
  if (mask.exists() && !namesAllLanes(mask)) {
    // Lanes need not have met again after a branch, so the active ones may be this one alone.
    if (Shuffles::isActiveMask(mask)) return;
    details.mayDiverge = !mask.is(Op::Constant);
    details.guard = thread.shuffles.voteBehind(mask);
    if (!details.guard.exists()) {
      if (mask.has(kApproximate | kData))
        return addOpaque(thread, call, Group::warp(), kBoth, "a mask of lanes that is not known");
      details.condition = mask;
    }
  }
  addBarrier(thread, call, Group::warp(), details);
}

void inLockStep(SymbolicThread& thread, const clang::Stmt* call,
                llvm::function_ref<void()> access) {
  thread.model.assumptions.insert(Assumption::MatrixSync);
  Sync implicit;
  implicit.mayDiverge = true;
  addBarrier(thread, call, Group::warp(), implicit);
  access();
  addBarrier(thread, call, Group::warp(), implicit);
}

void addOpaque(SymbolicThread& thread, const clang::Stmt* call, Group group, Half half,
               std::string reason, BarrierId barrier) {
  addSync(thread, call,
          {.kind = SyncKind::Opaque,
           .scope = group.scope,
           .count = group.size,
           .barrier = barrier,
           .acquires = (half & kWaits) != 0,
           .releases = (half & kSignals) != 0,
           .reason = std::move(reason)});
}

void passNamedBarrier(SymbolicThread& thread, const clang::Stmt* call, Term number, Term count,
                      Half half) {
  if (!count.exists()) return addBarrier(thread, call, {Scope::Block});
  addHalves(thread, call, {.barrier = {.offset = number}, .expected = count}, half);
}

void passGroupBarrier(SymbolicThread& thread, const clang::Stmt* call, GroupBarrier barrier,
                      Half half) {
  const KernelModel& model = thread.model;
  Sync sync{.barrier = {.offset = thread.pool.constant(barrier)},
            .expected = model.threadsPerBlock()};
  if (barrier == kGridBarrier) {
    sync.scope = Scope::Device;
    sync.expected = sync.expected * model.blocksPerGrid();
  }
  if (half == kBoth) {
    addBarrier(thread, call, {sync.scope});
  } else {
    addHalves(thread, call, sync, half);
  }
  // The cluster's barrier surely takes in the block. Which other blocks it does is not followed.
  if (barrier == kClusterBarrier) addOpaque(thread, call, {Scope::Cluster}, half, kClusterReason);
}

void arriveRelaxedAtCluster(SymbolicThread& thread, const clang::Stmt* call) {
  addOpaque(thread, call, {Scope::Cluster}, kSignals, kClusterReason,
            {.offset = thread.pool.constant(kClusterBarrier)});
}

BarrierId useBarrier(SymbolicThread& thread, const clang::Stmt* call, const Operand& place,
                     Term newCount) {
  if (thread.memory.isPrivate(place.address)) return {};
  AccessRequest request = thread.request(
      SymbolicThread::place(place.address, thread.context.LongLongTy, place.source), call);
  if (newCount.exists()) request.value = scalarValue(newCount, kBarrierBytes);
  thread.memory.move(std::move(request), newCount.exists());
  const auto targets = targetsOf(place.address);
  if (targets.size() != 1 || !targets[0].base.exists() || !targets[0].base->operands.empty())
    return {};
  return {targets[0].object(), targets[0].offset};
}

void useMbarrier(SymbolicThread& thread, const clang::Stmt* call, const Operand& place, Half half,
                 Scope scope, Term newCount) {
  addOpaque(thread, call, {scope}, half, "the phases of an mbarrier",
            useBarrier(thread, call, place, newCount));
}

void commitCopies(SymbolicThread& thread, const clang::Stmt* call) {
  addSync(thread, call, {.kind = SyncKind::Commit, .scope = Scope::Thread});
}

void awaitCopies(SymbolicThread& thread, const clang::Stmt* call, Term pending) {
  addSync(
      thread, call,
      {.kind = SyncKind::Wait, .scope = Scope::Thread, .count = pending.constant().value_or(-1)});
}

}  // namespace crl
