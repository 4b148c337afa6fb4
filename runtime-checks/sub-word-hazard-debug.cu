// Built with -G, which splits vector stores. Scalars and equal values are still safe.
#include <cstdint>

#include "harness/litmus.cuh"
#include "sub-word-hazard.cuh"

namespace crl::checks {
namespace {

struct WideScalar {
  using Slot = std::uint64_t;
  static __device__ void race(Slot& slot, Racer racer) {
    slot = mark<Slot>(racer);  // expect: word-width-safe
  }
};

struct SameInt4 {
  using Slot = int4;
  static __device__ void race(Slot& slot, Racer) {
    const auto m = static_cast<int>(mark<unsigned>(Racer{5, 0}));
    slot = make_int4(m, m, m, m);  // expect: benign-same-value
  }
};

}  // namespace

std::vector<Check> subWordHazardDebugChecks() {
  return {
      {"int2, -G", Claim::Harmful, "8-byte scalar, -G", everywhere<Int2>(whole<int2>())},
      {"8-byte scalar, -G", Claim::Safe, "int2, -G",
       everywhere<WideScalar>(whole<std::uint64_t>())},
      {"int4, -G", Claim::Harmful, "same int4, -G", everywhere<Int4>(whole<int4>())},
      {"same int4, -G", Claim::Safe, "int4, -G", everywhere<SameInt4>(whole<int4>())},
  };
}

}  // namespace crl::checks
