#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "analysis/assumptions/block_size.h"
#include "analysis/assumptions/launch_assumptions.h"
#include "analysis/assumptions/rewrite_model.h"
#include "model/arithmetic.h"

namespace crl {

void LaunchAssumptions::assumeUnusedDimensions() {
  // Nothing in such a kernel says that it is meant for one thread.
  const bool readsNoId = !model_.launch && !llvm::is_contained(model_.threadAxisUsed, true) &&
                         !llvm::is_contained(model_.blockAxisUsed, true);
  const auto assumeOne = [&](Term dim, bool ofGrid) {
    if (!dim.is(Op::Constant) && assume(eq(dim, 1), Assumption::UnusedDimension))
      attribution_.noteUnusedDimension(ofGrid);
  };
  for (int axis = readsNoId ? 1 : 0; axis < 3; ++axis) {
    if (!model_.blockDimSet[axis] && !model_.threadAxisUsed[axis])
      assumeOne(model_.blockDim[axis], false);
    if (!model_.gridDimSet[axis] && !model_.blockAxisUsed[axis])
      assumeOne(model_.gridDim[axis], true);
  }
  propagateConstants();
  tightenIds();
}

bool LaunchAssumptions::assumeOfBlock(Term condition, Assumption name) {
  if (!assume(condition, name)) return false;
  for (int axis = 0; axis < 3; ++axis) {
    const Term dim = model_.blockDim[axis];
    if (!dim.is(Op::Constant) && contains(condition, dim)) attribution_.noteBlockExtent(name, axis);
  }
  return true;
}

void LaunchAssumptions::assumeBlockExtent(int axis) {
  const Term dim = model_.blockDim[axis];
  const Term formula = definitionOf(model_, dim);
  // A host that divides its threads by the width of a block is counting warps.
  const Term rows = axis == 0 ? definitionOf(model_, model_.blockDim[1]) : Term();
  const bool countsWarps = rows.exists() && rows.is(Op::Div) && rows[1] == dim;
  auto implied = impliedBlockExtent(model_, axis);
  if (countsWarps && implied) implied = std::max(*implied, kWarpSize);
  const auto isUnfollowed = [](Term input) { return input->symbol->isDerived; };
  // A function that the host asks for the size knows nothing of the kernel's indexing.
  const bool isOpen = !model_.blockDimFromCall[axis] &&
                      (!formula.exists() || llvm::any_of(symbolsOf(formula), isUnfollowed) ||
                       formula->range.high >= model_.mostThreads);
  if (isOpen && implied) {
    if (!formula.exists() && assumeOfBlock(eq(dim, *implied), Assumption::BlockSize)) return;
    if (formula.exists() && llvm::any_of(symbolsOf(formula), isUnfollowed))
      assumeOfBlock(le(dim, *implied), Assumption::BlockSize);
  }
  if (const auto most = largestBlockExtent(model_, axis); most && isOpen && !model_.hasLaunchBounds)
    assumeOfBlock(le(dim, *most), Assumption::InBounds);
  assumeOfBlock(isPowerOfTwo(dim, kLargestBlock), Assumption::BlockSize);
}

void LaunchAssumptions::assumeBlockSize() {
  // The bounds need be no power of two, so they come before the extents that only guess.
  const auto isLeftOpen = [&](int axis) {
    const Term dim = model_.blockDim[axis];
    return !dim.is(Op::Constant) && !model_.blockDimSet[axis] && !impliedBlockExtent(model_, axis);
  };
  const auto open = llvm::to_vector(llvm::make_filter_range(llvm::seq(3), isLeftOpen));
  const bool fillsBounds = model_.hasLaunchBounds && open.size() == 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!model_.blockDim[axis].is(Op::Constant) && !(fillsBounds && axis == open[0]))
      assumeBlockExtent(axis);
  }
  propagateConstants();
  if (fillsBounds) {
    if (!assumeOfBlock(eq(model_.threadsPerBlock(), model_.mostThreads), Assumption::BlockSize))
      assumeBlockExtent(open[0]);
    propagateConstants();
  }
  if (!model_.threadsPerBlock().is(Op::Constant))
    assumeOfBlock(ge(model_.threadsPerBlock(), kWarpSize), Assumption::BlockSize);
  // Counted in warps, the size lets quotients by 32 fold.
  const Term size = model_.threadsPerBlock();
  if (size.is(Op::Apply) && assumeOfBlock(eq(mod(size, kWarpSize), 0), Assumption::BlockSize)) {
    Symbol warps = *size->symbol;
    warps.name += "/32";
    warps.range = {1, std::min(size->range.high, kLargestBlock) / kWarpSize};
    Substitution inWarps(size, pool_.variable(std::move(warps)) * kWarpSize);
    rewriteModel(model_, inWarps);
  }
}

void LaunchAssumptions::boundBlock() {
  const Term fits = le(model_.threadsPerBlock(), model_.mostThreads);
  if (!fits.is(Op::Constant) && isConsistent(fits)) model_.facts.push_back(fits);
}

/// Gives the ids the ranges that their dimensions now have.
void LaunchAssumptions::tightenIds() {
  Substitution tighter;
  for (const auto [id, dim] : llvm::zip(llvm::concat<Term>(model_.threadIdx, model_.blockIdx),
                                        llvm::concat<Term>(model_.blockDim, model_.gridDim))) {
    if (id.is(Op::Constant) || !dim->range.boundedAbove() || dim->range.high > id->range.high)
      continue;
    Symbol symbol = *id->symbol;
    symbol.range.high = std::max<std::int64_t>(dim->range.high - 1, 0);
    tighter.replace(id, pool_.variable(std::move(symbol)));
  }
  rewriteModel(model_, tighter);
}

}  // namespace crl
