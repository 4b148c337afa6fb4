// Equal stores leave that value, at any width.
#include <cstdint>
#include <cuda/atomic>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

template <typename T>
__device__ T commonMark() {
  return mark<T>(Racer{5, 0});
}

template <typename T>
struct SameScalar {
  using Slot = T;
  static __device__ void race(Slot& slot, Racer) {
    slot = commonMark<T>();  // expect: benign-same-value
  }
};

struct SameStruct {
  struct Slot {
    unsigned a, b, c;
  };
  static __device__ void race(Slot& slot, Racer) {
    const auto m = commonMark<unsigned>();
    slot = Slot{m, m, m};  // expect: benign-same-value
  }
};

struct SameVector {
  using Slot = uint4;
  static __device__ void race(Slot& slot, Racer) {
    const auto m = commonMark<unsigned>();
    slot = make_uint4(m, m, m, m);  // expect: benign-same-value
  }
};

struct SameRelaxedAtomic {
  using Slot = unsigned;
  static __device__ void race(Slot& slot, Racer) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> atomic(slot);
    atomic.store(commonMark<unsigned>(), cuda::memory_order_relaxed);
  }
};

constexpr int kDepth = 7;

struct VisitOnce {
  using Slot = int;
  static __device__ void race(Slot& level, Racer) {
    if (level == 0) level = kDepth;  // expect: benign-same-value
  }
};

}  // namespace

std::vector<Check> benignSameValueChecks() {
  const char* const torn = "struct of mixed widths";
  return {
      {"same 1-byte value", Claim::Safe, torn,
       everywhere<SameScalar<std::uint8_t>>(whole<std::uint8_t>())},
      {"same 2-byte value", Claim::Safe, torn,
       everywhere<SameScalar<std::uint16_t>>(whole<std::uint16_t>())},
      {"same 4-byte value", Claim::Safe, torn,
       everywhere<SameScalar<std::uint32_t>>(whole<std::uint32_t>())},
      {"same 8-byte value", Claim::Safe, torn,
       everywhere<SameScalar<std::uint64_t>>(whole<std::uint64_t>())},
      {"same 12-byte struct", Claim::Safe, torn, everywhere<SameStruct>(whole<SameStruct::Slot>())},
      {"same 16-byte vector", Claim::Safe, torn, everywhere<SameVector>(whole<uint4>())},
      {"same value by atomic_ref", Claim::Safe, torn,
       everywhere<SameRelaxedAtomic>(whole<unsigned>())},
      {"test guards only the same value", Claim::Safe, "test guards another effect",
       everywhere<VisitOnce>(equals(kDepth))},
  };
}

}  // namespace crl::checks
