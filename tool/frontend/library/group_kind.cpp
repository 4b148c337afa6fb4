#include "frontend/library/group_kind.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/library/ids.h"
#include "frontend/library/sync_events.h"

namespace crl {
namespace {

/// Each member of an encoded group is a digit to this base.
constexpr std::int64_t kBase = 2 * kLargestBlock;

Term notKnown(LibraryCall& call, Interval range) {
  call.thread.threadIdx(0);
  return call.thread.run.unknown(call.key(5), kFormedAtRunTime, range);
}

/// Whichever lanes a group holds, none comes before the first.
Term rankAmongLanes(LibraryCall& call) {
  return ite(eq(call.thread.lane(), 0), call.thread.pool.constant(0),
             notKnown(call, {0, kWarpSize - 1}));
}

/// Where the whole warp is on one path, a coalesced group may well hold all of it.
Term ofCoalesced(LibraryCall& call, Term whole, Term otherwise) {
  if (call.thread.run.path.has(kThread | kPlaceholder)) return otherwise;
  return call.thread.shuffles.ifTogether(whole, otherwise);
}

}  // namespace

Term ThreadGroup::encoded(TermPool& pool) const {
  return pool.constant((parent * kBase + size) * kBase + kind);
}

ThreadGroup ThreadGroup::ofType(clang::QualType type) {
  const llvm::StringRef name = recordName(type);
  if (!name.contains("tile")) {
    return {llvm::StringSwitch<Kind>(name)
                .Case("thread_block", Block)
                .Case("cluster_group", Cluster)
                .Case("grid_group", Grid)
                .Default(Unknown)};
  }
  const auto parameters = templateArguments(type);
  const auto size = integerArgument(parameters, 0);
  if (!size) return {};
  const bool hasParent =
      parameters.size() >= 2 && parameters[1].getKind() == clang::TemplateArgument::Type;
  const ThreadGroup parent = hasParent ? ofType(parameters[1].getAsType()) : ThreadGroup{};
  // A tile whose type names no parent counts as its own, until its value says more.
  return {Tile, *size, parent.kind == Unknown ? kBase - 1 : parent.size};
}

ThreadGroup ThreadGroup::of(SymbolicThread& thread, const Operand& group) {
  const ThreadGroup typed = ofType(group.type);
  if (typed.kind != Unknown && typed.parent <= kLargestBlock) return typed;
  const Value value = thread.load(group).value;
  const std::int64_t code = value.empty() ? 0 : value[0].term.constant().value_or(0);
  const bool isOurs =
      llvm::is_contained({"thread_group", "coalesced_group"}, recordName(group.type)) ||
      typed.kind == Tile || group.type->isDependentType();
  if (isOurs && code > 0 && code % kBase <= Grid)
    return {static_cast<Kind>(code % kBase), code / kBase % kBase, code / kBase / kBase};
  return recordName(group.type) == "coalesced_group" ? ThreadGroup{Lanes} : typed;
}

ThreadGroup ThreadGroup::of(LibraryCall& call) {
  if (call.self) return of(call.thread, *call.self);
  if (const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee))
    return ofType(call.thread.context.getCanonicalTagType(method->getParent()));
  return call.arguments.empty() ? ThreadGroup{} : of(call.thread, call.arguments[0]);
}

Term ThreadGroup::rank(LibraryCall& call) const {
  SymbolicThread& thread = call.thread;
  const Term threads = thread.model.threadsPerBlock();
  switch (kind) {
    case Unknown:
      return notKnown(call, Interval::atLeast(0));
    case Lanes:
      return rankAmongLanes(call);
    case Coalesced:
      return ofCoalesced(call, thread.lane(), rankAmongLanes(call));
    case Tile:
      return size == 1 ? thread.pool.constant(0) : mod(thread.threadInBlock(), size);
    case Block:
      return thread.threadInBlock();
    case Cluster:
      return rankOf(thread, IdVector::BlockInCluster) * threads + thread.threadInBlock();
    case Grid:
      break;
  }
  return rankOf(thread, IdVector::BlockInGrid) * threads + thread.threadInBlock();
}

Term ThreadGroup::count(LibraryCall& call) const {
  SymbolicThread& thread = call.thread;
  const Term threads = thread.model.threadsPerBlock();
  switch (kind) {
    case Unknown:
      return notKnown(call, Interval::atLeast(1));
    case Lanes:
      return notKnown(call, {1, kWarpSize});
    case Coalesced:
      return ofCoalesced(call,
                         minimum(thread.pool.constant(kWarpSize),
                                 threads - div(thread.threadInBlock(), kWarpSize) * kWarpSize),
                         notKnown(call, {1, kWarpSize}));
    case Tile:
      return thread.pool.constant(size);
    case Block:
      return threads;
    case Cluster:
      return threads * countOf(thread, IdVector::BlockInCluster);
    case Grid:
      break;
  }
  return threads * thread.model.blocksPerGrid();
}

void ThreadGroup::synchronise(LibraryCall& call) const {
  SymbolicThread& thread = call.thread;
  switch (kind) {
    case Unknown:
      return addOpaque(thread, call.expression, {Scope::Device}, kBoth, kFormedAtRunTime);
    case Lanes:
      return addOpaque(thread, call.expression, Group::warp(), kBoth, kFormedAtRunTime);
    case Coalesced: {
      Sync details{.mayDiverge = true};
      details.guard =
          thread.shuffles.ifTogether(thread.pool.boolean(true), thread.pool.boolean(false));
      return addBarrier(thread, call.expression, Group::warp(), details);
    }
    case Tile:
      return addBarrier(thread, call.expression, Group::warp(size));
    case Block:
      return passGroupBarrier(thread, call.expression, kBlockBarrier, kBoth);
    case Cluster:
      return passGroupBarrier(thread, call.expression, kClusterBarrier, kBoth);
    case Grid:
      return passGroupBarrier(thread, call.expression, kGridBarrier, kBoth);
  }
}

}  // namespace crl
