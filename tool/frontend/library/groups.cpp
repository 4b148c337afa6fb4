#include "frontend/library/effects.h"
#include "frontend/library/group_kind.h"
#include "frontend/library/ids.h"
#include "frontend/library/reach.h"
#include "frontend/library/sync_events.h"
#include "model/arithmetic.h"

// Cooperative groups.

namespace crl::effects {
namespace {

Operand notKnown(LibraryCall& call) {
  call.thread.threadIdx(0);
  return call.thread.unknown(call.expression, call.type, kFormedAtRunTime);
}

Operand holding(LibraryCall& call, ThreadGroup group) {
  Operand object = call.nothing();
  object.value = scalarValue(group.encoded(call.thread.pool), 1);
  return object;
}

/// What a method that counts `unit`s means for its group.
std::optional<IdVector> vectorOf(LibraryCall& call) {
  const ThreadGroup::Kind kind = ThreadGroup::of(call).kind;
  const bool isGrid = kind == ThreadGroup::Grid;
  if (kind < ThreadGroup::Block) return std::nullopt;
  // `group_dim` counts a grid's blocks, and a block's threads.
  if (call.variant == kThreads || (call.variant == kMembers && !isGrid)) {
    if (kind == ThreadGroup::Block) return IdVector::ThreadInBlock;
    return isGrid ? IdVector::ThreadInGrid : IdVector::ThreadInCluster;
  }
  if (call.variant == kClusters) return IdVector::ClusterInGrid;
  return kind == ThreadGroup::Cluster ? IdVector::BlockInCluster : IdVector::BlockInGrid;
}

bool hasKnownParent(ThreadGroup group) {
  return group.kind == ThreadGroup::Tile && group.parent <= kLargestBlock;
}

}  // namespace

Operand makeGroup(LibraryCall& call) {
  const ThreadGroup typed = ThreadGroup::ofType(call.type);
  if (call.name == "this_thread") return holding(call, {ThreadGroup::Tile, 1});
  return holding(call, typed.kind != ThreadGroup::Unknown
                           ? typed
                           : ThreadGroup{static_cast<ThreadGroup::Kind>(call.variant)});
}

Operand convertGroup(LibraryCall& call) {
  if (!call.self && call.arguments.empty()) return makeGroup(call);
  return holding(call, ThreadGroup::of(call.thread, call.self ? *call.self : call.arguments[0]));
}

Operand partition(LibraryCall& call) {
  const ThreadGroup parent = ThreadGroup::of(call);
  const auto size = call.arguments.size() > 1 ? call.term(1).constant() : call.templateInteger(0);
  const bool isRegular = parent.kind == ThreadGroup::Block || parent.kind == ThreadGroup::Tile;
  // Making a tile of several warps takes a barrier of the parent on some architectures.
  if (size > kWarpSize) {
    addOpaque(call.thread, call.expression, {Scope::Block}, kBoth,
              "the making of a tile of several warps");
  }
  if (!isRegular || !size || *size <= 0 || *size > kLargestBlock)
    return holding(call, {call.arguments.size() > 1 ? ThreadGroup::Lanes : ThreadGroup::Unknown});
  const bool staysWhole = parent.kind == ThreadGroup::Tile && parent.size < *size;
  return holding(call, staysWhole ? parent : ThreadGroup{ThreadGroup::Tile, *size, parent.size});
}

Operand groupSync(LibraryCall& call) {
  ThreadGroup::of(call).synchronise(call);
  return call.nothing();
}

Operand groupBarrier(LibraryCall& call) {
  const ThreadGroup::Kind kind = ThreadGroup::of(call).kind;
  if (kind < ThreadGroup::Block) return unknownCollective(call);
  const GroupBarrier wider = kind == ThreadGroup::Grid ? kGridBarrier : kClusterBarrier;
  passGroupBarrier(call.thread, call.expression, kind == ThreadGroup::Block ? kBlockBarrier : wider,
                   static_cast<Half>(call.variant));
  return ignore(call);
}

Operand groupRank(LibraryCall& call) { return call.result(ThreadGroup::of(call).rank(call)); }

Operand groupSize(LibraryCall& call) { return call.result(ThreadGroup::of(call).count(call)); }

Operand tileRank(LibraryCall& call) {
  const ThreadGroup tile = ThreadGroup::of(call);
  if (!hasKnownParent(tile)) return notKnown(call);
  const Term rank = call.thread.threadInBlock();
  return call.result(div(tile.parent > 0 ? mod(rank, tile.parent) : rank, tile.size));
}

Operand tileCount(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const ThreadGroup tile = ThreadGroup::of(call);
  if (!hasKnownParent(tile)) return notKnown(call);
  const Term threads =
      tile.parent > 0 ? thread.pool.constant(tile.parent) : thread.model.threadsPerBlock();
  if (threads.is(Op::Constant)) return call.result(div(threads + (tile.size - 1), tile.size));
  // A partition is defined only where the tile's size divides its parent's.
  thread.model.facts.push_back(eq(mod(threads, tile.size), 0));
  return call.result(div(threads, tile.size));
}

Operand unitRank(LibraryCall& call) {
  const auto vector = vectorOf(call);
  return vector ? call.result(rankOf(call.thread, *vector)) : notKnown(call);
}

Operand unitCount(LibraryCall& call) {
  const auto vector = vectorOf(call);
  return vector ? call.result(countOf(call.thread, *vector)) : notKnown(call);
}

Operand unitIndex(LibraryCall& call) {
  const auto vector = vectorOf(call);
  return vector ? call.result(indicesOf(call.thread, *vector)) : notKnown(call);
}

Operand unitExtent(LibraryCall& call) {
  const auto vector = vectorOf(call);
  return vector ? call.result(extentsOf(call.thread, *vector)) : notKnown(call);
}

Operand groupShuffle(LibraryCall& call) {
  const ThreadGroup group = ThreadGroup::of(call);
  const Term value = call.term(0);
  if (group.kind != ThreadGroup::Tile || group.size > kWarpSize) return notKnown(call);
  return shuffleOf(call, value, call.term(1), call.thread.pool.constant(group.size));
}

Operand groupVote(LibraryCall& call) {
  const ThreadGroup group = ThreadGroup::of(call);
  if (group.kind != ThreadGroup::Tile) return notKnown(call);
  Shuffles& shuffles = call.thread.shuffles;
  const Term vote = truth(call.term(0));
  if (call.name == "ballot") return call.result(shuffles.ballot(call.key(), vote, group.size));
  return call.result(call.name == "any" ? shuffles.any(call.key(), vote, group.size)
                                        : !shuffles.any(call.key(), !vote, group.size));
}

Operand groupReduce(LibraryCall& call) {
  runFunctors(call, call.arguments, 0);
  const ThreadGroup group = ThreadGroup::of(call);
  const Term value = call.term(1);
  call.thread.shuffles.handOver(value);
  if (group.kind != ThreadGroup::Tile) return notKnown(call);
  return call.result(call.thread.shuffles.reduce(call.key(), value, group.size));
}

Operand invokeOne(LibraryCall& call) {
  const ThreadGroup group = ThreadGroup::of(call);
  const bool isTile = group.kind == ThreadGroup::Tile;
  if ((!isTile && group.kind != ThreadGroup::Block) || call.arguments.size() != 2 ||
      !call.arguments[1].type->isRecordType()) {
    return unknownCollective(call);
  }
  Run& run = call.thread.run;
  // Any thread may be chosen.
  const Term chosen =
      run.groupValue(call.key(), isTile ? Group::warp(group.size) : Group{Scope::Block}, kData,
                     Interval::atLeast(0));
  run.branch(eq(group.rank(call), chosen), [&] { runFunctors(call, call.arguments, 0); }, [] {});
  return ignore(call);
}

Operand groupScan(LibraryCall& call) {
  const ThreadGroup group = ThreadGroup::of(call);
  const bool adds = call.arguments.size() == 2 ||
                    (call.arguments.size() == 3 && recordName(call.arguments[2].type) == "plus");
  if (group.kind != ThreadGroup::Tile || !adds || !call.arguments[1].type->isIntegerType())
    return laneValue(call);
  const Term amount = call.term(1);
  if (amount->range.low < 0) return notKnown(call);
  call.thread.threadIdx(0);
  const Term before = call.thread.shuffles.scan(call.key(), amount, Group::warp(group.size)).before;
  return call.result(call.name == "inclusive_scan" ? before + amount : before);
}

}  // namespace crl::effects
