#include "frontend/library/cub_collective.h"
#include "frontend/library/effects.h"
#include "frontend/library/reach.h"
#include "frontend/library/sync_events.h"
#include "model/arithmetic.h"

// What cub's block and warp collectives do to the user's memory, and the values that they give.

namespace crl::effects {
namespace {

/// Which elements of a tile a thread moves.
struct Share {
  Arrangement arrangement;
  Term rank;
  std::int64_t threads;
};

Term indexOf(const Share& share, Term item, std::int64_t items) {
  if (share.arrangement == kBlocked) return share.rank * items + item;
  if (share.arrangement == kStriped) return share.rank + item * share.threads;
  return div(share.rank, kWarpSize) * (kWarpSize * items) + mod(share.rank, kWarpSize) +
         item * kWarpSize;
}

/// Loads or stores a thread's items. The pointer is argument `first`; the items and, if given, the
/// number of valid elements follow it.
void moveItems(LibraryCall& call, std::size_t first, const Share& share) {
  SymbolicThread& thread = call.thread;
  const bool stores = llvm::StringRef(call.name).starts_with("Store");
  const Operand start = call.pointee(first);
  const Operand& items = call.arguments[first + 1];
  const std::int64_t size = thread.types.sizeOf(start.type);
  const clang::ConstantArrayType* array = thread.context.getAsConstantArrayType(items.type);
  const std::int64_t count = array != nullptr ? array->getSExtSize() : 1;
  thread.forEach(call.expression, thread.pool.constant(count), [&](Term item) {
    const Term index = indexOf(share, item, count);
    AccessRequest request = thread.request(
        SymbolicThread::place(start.address + index * size, start.type, call.expression),
        call.expression);
    if (call.arguments.size() > first + 2) request.guard = lt(index, call.term(first + 2));
    request.value = scalarValue(thread.run.groupValue(call.key(2), {}, kData), size);
    thread.memory.move(std::move(request), stores);
  });
  if (!stores) call.assign(items, thread.run.groupValue(call.key(3), {}, kData | kWritten));
}

/// A tile holds the items of just as many threads as its type says.
void assumeBlockSize(SymbolicThread& thread, const CubCollective& collective) {
  KernelModel& model = thread.model;
  if (!collective.isBlock || model.blockDimSet[0] || thread.run.rehearsing) return;
  const Term fits = eq(model.blockDim[0], collective.extents[0]);
  const bool isKnown =
      llvm::any_of(model.assumed, [](const Assumed& a) { return a.name == Assumption::BlockSize; });
  if (!isKnown && !fits.is(Op::Constant)) model.assumed.push_back({Assumption::BlockSize, fits});
}

/// Several threads then have one rank, or one that the storage has no room for.
bool outgrows(const KernelModel& model, const CubCollective& collective) {
  return collective.isBlock &&
         llvm::any_of(llvm::zip(model.blockDim, collective.extents), [](const auto& axis) {
           return std::get<0>(axis).constant().value_or(0) > std::get<1>(axis);
         });
}

void moveTile(LibraryCall& call, const CubCollective& collective) {
  const llvm::StringRef algorithm = collective.algorithm;
  Share share{kBlocked, collective.rank(call.thread), collective.threads()};
  if (algorithm.contains("STRIPED") || algorithm.contains("TRANSPOSE"))
    share.arrangement = algorithm.contains("_WARP_TRANSPOSE") ? kWarpStriped : kStriped;
  assumeBlockSize(call.thread, collective);
  if (collective.kind == "Store") useCubStorage(call, collective);
  moveItems(call, 0, share);
  if (collective.kind == "Load") useCubStorage(call, collective);
}

void countInBins(LibraryCall& call, const CubCollective& collective) {
  SymbolicThread& thread = call.thread;
  const Operand bins = call.pointee(call.arguments.size() - 1);
  const auto binAt = [&](Term index) {
    return SymbolicThread::place(bins.address + index * thread.types.sizeOf(bins.type), bins.type,
                                 call.expression);
  };
  const auto forOwnBins = [&](llvm::function_ref<void(const Operand&)> body) {
    const std::int64_t threads = collective.threads();
    const Term rounds = thread.pool.constant((collective.bins + threads - 1) / threads);
    thread.forEach(call.expression, rounds, [&](Term round) {
      const Term bin = round * threads + collective.rank(thread);
      thread.run.branch(lt(bin, collective.bins), [&] { body(binAt(bin)); }, [] {});
    });
  };
  assumeBlockSize(thread, collective);
  if (call.name != "Composite")
    forOwnBins([&](const Operand& bin) { call.assign(bin, thread.pool.constant(0)); });
  if (call.name == "InitHistogram") return;
  if (call.name == "Histogram") addBarrier(thread, call.expression, {Scope::Block});
  useCubStorage(call, collective);
  const Term data = thread.run.groupValue(call.key(2), {}, kData, {0, collective.bins - 1});
  if (collective.algorithm.ends_with("SORT"))
    return forOwnBins([&](const Operand& bin) { call.assign(bin, thread.term(bin) + data); });
  AccessRequest request = thread.request(binAt(data), call.expression);
  request.atomic = AtomicOp::Add;
  request.scope = Scope::Device;
  request.operand = thread.pool.constant(1);
  thread.memory.update(std::move(request));
}

/// A prefix sum of counts gives each thread slots of its own. False for any other call.
bool sumsCounts(LibraryCall& call, Group group) {
  SymbolicThread& thread = call.thread;
  const auto isInteger = [](const Operand& o) { return o.type->isIntegerType(); };
  if ((call.name != "ExclusiveSum" && call.name != "InclusiveSum") || call.arguments.size() < 2 ||
      !llvm::all_of(call.arguments, isInteger) || call.term(0)->range.low < 0) {
    return false;
  }
  const Term amount = call.term(0);
  const auto [before, total] = thread.shuffles.scan(call.key(3), amount, group);
  const std::array results{call.name == "InclusiveSum" ? before + amount : before, total};
  for (const auto [output, result] : llvm::zip(llvm::drop_begin(call.arguments), results))
    call.assign(output, result);
  return true;
}

/// Whether the method may change its argument.
bool isOutput(const LibraryCall& call, std::size_t index) {
  const clang::QualType declared = call.callee->getParamDecl(index)->getType();
  return declared->isLValueReferenceType() && !declared.getNonReferenceType().isConstQualified();
}

/// Items that lie in memory are read when the call starts.
void readItems(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (!argument.isPlace() || thread.memory.isPrivate(argument.address)) continue;
    if (index == 0 || !isOutput(call, index))
      thread.memory.load(thread.request(argument, call.expression));
  }
}

Operand giveResults(LibraryCall& call, Group group) {
  SymbolicThread& thread = call.thread;
  thread.threadIdx(0);
  if (sumsCounts(call, group)) return call.nothing();
  const llvm::StringRef name = call.name;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const llvm::StringRef parameter = call.callee->getParamDecl(index)->getName();
    // cub takes arrays by a reference that is not const, also where it only reads them.
    const bool isInput = parameter.starts_with("input") || parameter == "ranks";
    if (!isOutput(call, index) || isInput) continue;
    const bool isAggregate = parameter.ends_with("_aggregate");
    // Scanned and sorted values are related between threads in ways that are not modelled.
    const unsigned traits = kData | kWritten | (isAggregate ? 0 : kApproximate | kUnknown);
    call.assign(argument,
                thread.run.groupValue(call.key(4 + index), isAggregate ? group : Group{}, traits));
  }
  if (call.type->isVoidType()) return call.nothing();
  // A reduction's result is defined in the first thread alone.
  return call.result(
      thread.run.groupValue(call.key(3), name == "Broadcast" ? group : Group{}, kData | kWritten));
}

}  // namespace

Operand cubOther(LibraryCall& call) {
  if (llvm::isa<clang::CXXConstructorDecl>(call.callee) && call.arguments.size() == 1)
    return call.result(cubObject(call.thread, call.arguments[0]));
  if (call.self) touchCubStorage(call);
  return unknownCollective(call);
}

Operand cubCollective(LibraryCall& call) {
  const auto collective =
      call.self ? CubCollective::of(call.thread, call.self->type) : std::nullopt;
  if (!collective || call.arguments.empty()) return cubOther(call);
  if (outgrows(call.thread.model, *collective))
    call.thread.run.noteGap("its block is larger than that of a collective of cub's in it", true);
  if (collective->kind == "Load" || collective->kind == "Store") {
    if (call.arguments.size() < 2 || !call.arguments[0].type->isPointerType())
      return cubOther(call);
    moveTile(call, *collective);
    return call.nothing();
  }
  if (collective->kind == "Histogram") {
    countInBins(call, *collective);
    return call.nothing();
  }
  readItems(call);
  if (!call.arguments[0].type->isArrayType()) call.thread.shuffles.handOver(call.term(0));
  // An operator runs both before the barriers and after them, where one thread ends a reduction.
  const auto operators = llvm::ArrayRef(call.arguments).drop_back(hasCallback(call) ? 1 : 0);
  runFunctors(call, operators, 0);
  useCubStorage(call, *collective);
  const Term finishes = collective->kind == "Reduce" ? eq(collective->rank(call.thread), 0)
                                                     : call.thread.pool.boolean(true);
  call.thread.run.branch(finishes, [&] { runFunctors(call, operators, 1); }, [] {});
  return giveResults(call, collective->group());
}

Operand cubShuffle(LibraryCall& call) {
  const auto width = call.templateInteger(0);
  if (!width) return laneValue(call);
  return shuffleOf(call, call.term(0), call.term(1), call.thread.pool.constant(*width));
}

Operand cubDirect(LibraryCall& call) {
  if (call.arguments.size() < 3 || !call.arguments[1].type->isPointerType()) return unknown(call);
  const auto threads = call.templateInteger(0);
  if (call.variant == kStriped && !threads) return unknown(call);
  moveItems(call, 1, {static_cast<Arrangement>(call.variant), call.term(0), threads.value_or(1)});
  return call.nothing();
}

}  // namespace crl::effects
