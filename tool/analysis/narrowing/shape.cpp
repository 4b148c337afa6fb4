#include <llvm/ADT/STLExtras.h>

#include "analysis/narrowing/block_size.h"
#include "analysis/narrowing/narrowing.h"
#include "analysis/narrowing/rewrite_model.h"
#include "model/arithmetic.h"

namespace crl {

void Narrowing::assumeUnusedDimensions() {
  for (int axis = 0; axis < 3; ++axis) {
    if (!model_.blockDimSet[axis] && !model_.threadAxisUsed[axis]) {
      assume(eq(model_.blockDim[axis], 1), Assumption::UnusedDimension);
    }
    if (!model_.gridDimSet[axis] && !model_.blockAxisUsed[axis]) {
      assume(eq(model_.gridDim[axis], 1), Assumption::UnusedDimension);
    }
  }
  propagateConstants();
  tightenIds();
}

void Narrowing::assumeBlockSize() {
  for (int axis = 0; axis < 3; ++axis) {
    const Term dim = model_.blockDim[axis];
    if (dim.is(Op::Constant)) continue;
    const auto defines = [&](Term fact) { return fact.is(Op::IsZero) && contains(fact, dim); };
    const auto* formula = llvm::find_if(model_.facts, defines);
    const auto implied = impliedBlockExtent(model_, axis);
    if (implied && formula == model_.facts.end() &&
        assume(eq(dim, *implied), Assumption::BlockSize))
      continue;
    const auto isDerived = [](Term input) { return input->symbol->isDerived; };
    if (implied && formula != model_.facts.end() &&
        llvm::any_of(collect(*formula, Role::Parameter), isDerived)) {
      assume(le(dim, *implied), Assumption::BlockSize);
    }
    if (const auto most = largestBlockExtent(model_, axis))
      assume(le(dim, *most), Assumption::InBounds);
    assume(isPowerOfTwo(dim, kLargestBlock), Assumption::BlockSize);
  }
  propagateConstants();
  if (!model_.threadsPerBlock().is(Op::Constant)) {
    assume(ge(model_.threadsPerBlock(), kWarpSize), Assumption::BlockSize);
  }
  // Counted in warps, the size lets quotients by 32 fold.
  const Term size = model_.threadsPerBlock();
  if (size.is(Op::Apply) && assume(eq(mod(size, kWarpSize), 0), Assumption::BlockSize)) {
    Symbol warps = *size->symbol;
    warps.name += "/32";
    warps.range = {1, std::min(size->range.high, kLargestBlock) / kWarpSize};
    Substitution inWarps(size, pool_.variable(std::move(warps)) * kWarpSize);
    rewriteModel(model_, inWarps);
  }
}

void Narrowing::boundBlock() {
  const Term fits = le(model_.threadsPerBlock(), model_.mostThreads);
  if (!fits.is(Op::Constant) && isConsistent(fits)) model_.facts.push_back(fits);
}

/// Gives the ids the ranges that their dimensions now have.
void Narrowing::tightenIds() {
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
