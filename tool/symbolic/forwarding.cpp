#include "symbolic/forwarding.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Each load is compared with every store to its object, so with more it is left as a load.
constexpr std::size_t kMostStoresSearched = 24;
/// A larger value is no index, and would only slow down the queries that it enters.
constexpr unsigned kLargestValue = 300;

/// Whether no thread's `store` can be seen by `load`, short of a race.
bool isElsewhere(const Access& store, const Access& load, bool barrierBetween) {
  const Interval touching{1 - store.width, load.width - 1};
  const bool sameForAll = !barrierBetween || !store.offset.has(kThread | kBlock);
  const Interval gap = sameForAll ? (store.offset - load.offset)->range
                                  : store.offset->range + (-load.offset)->range;
  return gap.high < touching.low || gap.low > touching.high;
}

/// Turns this thread's ids into those of the thread that stores what `load` reads.
Substitution writerOf(const KernelModel& model, const Access& store, const Access& load) {
  Substitution writer;
  for (const Term literal : conjunctsOf(beyond(store.guard, load.guard))) {
    if (!literal.is(Op::IsZero)) continue;
    const Polynomial parts(literal[0]);
    const Term atom = parts.monomials()[0].term;
    if (parts.monomials().size() != 1 || parts.monomials()[0].coefficient != 1) continue;
    const Term id = atom.is(Op::Mod) ? atom[0] : atom;
    if (id.is(Role::ThreadIdx)) writer.replace(id, id - literal[0]);
  }
  // Each thread fills its own slot.
  const Term x = model.threadIdx[0];
  const Term base = store.offset - x * store.width;
  if (!base.has(kThread) && Substitution(writer)(store.offset) != load.offset) {
    const auto [slot, rest] = splitBy(load.offset - base, x.pool().constant(store.width));
    if (rest.equals(0)) writer.replace(x, slot);
  }
  return writer;
}

}  // namespace

Term forwardedValue(const Run& run, const Access& load, llvm::ArrayRef<std::size_t> stores,
                    bool complete) {
  const KernelModel& model = run.model;
  const bool isShared = model.objects[load.object].space == Space::Shared;
  if (stores.size() > kMostStoresSearched || load.isVolatile) return {};
  llvm::SmallVector<const Access*, 4> sources;
  for (const std::size_t index : stores) {
    const Access& store = model.accesses[index];
    if (!isElsewhere(store, load, store.position < run.lastBarrier)) sources.push_back(&store);
  }
  if (sources.empty()) return {};
  const Access& store = *sources.back();
  if (store.isAtomic() || store.shape == Shape::BitField || store.width != load.width ||
      store.value.size() != 1 || store.selectors != load.selectors ||
      store.value[0].term->size > kLargestValue) {
    return {};
  }
  const Term value = store.value[0].term;
  if (store.offset == load.offset && follows(store.guard, load.guard)) {
    return value;
  }
  if (store.position > run.lastBarrier) return {};
  Substitution writer = writerOf(model, store, load);
  // Shared memory that nothing else has stored to must have been filled by this store.
  const bool mustHaveRun = isShared && complete && sources.size() == 1;
  const bool hasRun = mustHaveRun || follows(writer(store.guard), load.guard);
  if (!hasRun || writer(store.offset) != load.offset) return {};
  // The writer has to be known on every axis that the value depends on.
  for (const Term id : model.threadIdx) {
    if (id.is(Role::ThreadIdx) && writer(id) == id && !contains(store.offset, id) &&
        (model.threadAxisUsed[id->symbol->index] || model.blockDimSet[id->symbol->index]) &&
        contains(value, id)) {
      return {};
    }
  }
  return writer(value);
}

}  // namespace crl
