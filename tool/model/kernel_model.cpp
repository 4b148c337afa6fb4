#include "model/kernel_model.h"

#include "model/arithmetic.h"

namespace crl {

std::string_view nameOf(Assumption assumption) {
  static constexpr std::array kNames = {"no-alias", "unused-dimension", "block-size",
                                        "in-bounds", "layout", "sorted-offsets",
                                        "unique-ticket", "magic-division"};
  return kNames[static_cast<std::size_t>(assumption)];
}

Term KernelModel::linearThread() const {
  return threadIdx[0] + blockDim[0] * (threadIdx[1] + blockDim[1] * threadIdx[2]);
}

Term KernelModel::threadsPerBlock() const { return blockDim[0] * blockDim[1] * blockDim[2]; }

}  // namespace crl
