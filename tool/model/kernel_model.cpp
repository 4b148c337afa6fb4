#include "model/kernel_model.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

std::string_view nameOf(Assumption assumption) {
  static constexpr std::array kNames = {"no-alias",      "unused-dimension", "block-size",
                                        "in-bounds",     "layout",           "sorted-offsets",
                                        "unique-ticket", "magic-division",   "power-of-two-mask"};
  return kNames[static_cast<std::size_t>(assumption)];
}

std::size_t commonDepth(const Event& a, const Event& b) {
  return llvm::mismatch(a.loops, b.loops).first - a.loops.begin();
}

bool mayOverlap(const Access& a, const Access& b) {
  const Interval gap = a.offset->range + b.offset->range * Interval{-1, -1};
  if (a.object != b.object || gap.low >= b.width || gap.high <= -a.width) return false;
  const Polynomial first(a.offset);
  const Polynomial second(b.offset);
  const std::int64_t stride = std::gcd(first.content(), second.content());
  if (stride == 0) return true;
  const std::int64_t phase = floorModulo(first.constant() - second.constant(), stride);
  return phase < b.width || stride - phase < a.width;
}

Term KernelModel::linearThread() const {
  return threadIdx[0] + blockDim[0] * (threadIdx[1] + blockDim[1] * threadIdx[2]);
}

Term KernelModel::threadsPerBlock() const { return blockDim[0] * blockDim[1] * blockDim[2]; }

Term KernelModel::blocksPerGrid() const { return gridDim[0] * gridDim[1] * gridDim[2]; }

}  // namespace crl
