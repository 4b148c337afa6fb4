// Vector stores that are built twice: optimised code keeps them whole, and -G splits them.
#pragma once

#include "harness/litmus.cuh"

namespace crl::checks {
// Each includer needs kernels of its own, or the linker would keep only one of the two builds.
namespace {

struct Int2 {
  using Slot = int2;
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = static_cast<int>(mark<unsigned>(racer));
    slot = make_int2(m, m);  // expect: sub-word-hazard
  }
};

struct Int4 {
  using Slot = int4;
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = static_cast<int>(mark<unsigned>(racer));
    slot = make_int4(m, m, m, m);  // expect: sub-word-hazard
  }
};

}  // namespace
}  // namespace crl::checks
