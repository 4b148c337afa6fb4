#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "analysis/assumptions/launch_assumptions.h"
#include "analysis/query/evidence.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Whether the code shows how far the thread's ids in `index` go.
bool hasShownExtents(const KernelModel& model, Term index) {
  return llvm::all_of(llvm::seq(3), [&](int axis) {
    const Term dim = model.blockDim[axis];
    return !contains(index, model.threadIdx[axis]) || model.blockDimFromCall[axis] ||
           (model.blockDimSet[axis] && dim->range.high < model.mostThreads) ||
           (dim.is(Op::Constant) && (model.blockDimSet[axis] || model.hasLaunchBounds));
  });
}

/// Whether a guard lets an argument or the data keep `index` small. One on the thread's place in
/// the grid does not: it stops only the last block.
bool mayBeKeptSmall(Term index, Term guard) {
  return llvm::any_of(conjunctsOf(guard), [&](Term literal) {
    const auto isInIndex = [&](Term t) { return t.has(kVarying) && contains(index, t); };
    return literal.has(kParameter | kData | kApproximate) &&
           (!literal.has(kBlock) || index.has(kCounter)) &&
           llvm::any_of(outerSymbolsOf(literal), isInIndex);
  });
}

}  // namespace

/// A store that the launch takes past the end of a shared array may land anywhere.
void LaunchAssumptions::doubtOverruns() {
  // Beyond the only shared object lies nothing that another access could meet.
  if (llvm::count_if(model_.objects, [](const Object& o) { return o.space == Space::Shared; }) < 2)
    return;
  Term inLaunch = model_.premises();
  for (const auto [id, dim] : llvm::zip(llvm::concat<Term>(model_.threadIdx, model_.blockIdx),
                                        llvm::concat<Term>(model_.blockDim, model_.gridDim))) {
    inLaunch = inLaunch && lt(id, dim);
  }
  for (Access& store : model_.accesses) {
    const Object& object = model_.objects[store.object];
    const std::int64_t last = object.size - store.width;
    if (!store.writes || object.size == 0 || store.offset->range.high <= last) continue;
    const Polynomial parts(store.offset);
    const Term index = parts.part([](const Monomial& m) {
      return !m.term.has(kParameter | kData | kApproximate | kBlock);
    }) + parts.constant();
    if (!index.has(kThread) || index->range.high <= last || (store.offset - index)->range.low < 0 ||
        !hasShownExtents(model_, index) || mayBeKeptSmall(index, store.guard)) {
      continue;
    }
    const Term overruns = !le(index, last);
    if (weigh(solver_, {overruns && store.guard, inLaunch}).outcome != Outcome::Possible) continue;
    const Symbol* outside = pool_.declare(
        {Role::Unknown, "where a subscript lands that passes the end of '" + object.name + "'"});
    store.offset = ite(overruns, pool_.apply(outside, model_.threadIdx), store.offset);
    store.inBounds = store.inBounds || overruns;
  }
}

}  // namespace crl
