// Differing scalars never blend, but which one stays is arbitrary.
#include <cuda_fp16.h>

#include <cstdint>
#include <cuda/atomic>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

template <typename T>
struct OwnScalar {
  using Slot = T;
  static __device__ void race(Slot& slot, Racer racer) {
    slot = mark<T>(racer);  // expect: word-width-safe
  }
};

struct OwnHalf {
  using Slot = __half;
  static __device__ void race(Slot& slot, Racer racer) {
    slot = __ushort_as_half(mark<std::uint16_t>(racer));  // expect: word-width-safe
  }
};

struct OwnRelaxedAtomic {
  using Slot = unsigned;
  static __device__ void race(Slot& slot, Racer racer) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> atomic(slot);
    atomic.store(mark<unsigned>(racer), cuda::memory_order_relaxed);
  }
};

// The reader makes this missing-sync. That finding still says that the value cannot tear.
template <typename T>
struct ReadDuringStores {
  struct Slot {
    T seen, value;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    slot.value = mark<T>(racer);  // expect: missing-sync
    if (racer.id == kRacers / 2) slot.seen = (&slot.value)[racer.zero];
  }
};

struct CountOnLastLane {
  using Slot = unsigned;
  static __device__ void race(Slot& slot, Racer racer) {
    slot = racer.id;  // expect: word-width-safe
  }
};

struct ChooseLastLane {
  using Slot = unsigned;
  static __device__ void race(Slot& slot, Racer racer) { atomicMax(&slot, racer.id); }
};

struct KeyThenValue {
  struct Slot {
    unsigned key, value;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    slot.key = mark<unsigned>(racer);    // expect: word-width-safe
    slot.value = mark<unsigned>(racer);  // expect: word-width-safe
  }
};

constexpr const char* kTorn = "struct of mixed widths";

template <typename T>
Check finalValue(const char* name) {
  return {name, Claim::Safe, kTorn, everywhere<OwnScalar<T>>(whole<T>())};
}

template <typename T>
Check concurrentRead(const char* name) {
  return {name, Claim::Safe, "int4, two members read", everywhere<ReadDuringStores<T>>(whole<T>())};
}

}  // namespace

std::vector<Check> wordWidthSafeChecks() {
  return {
      finalValue<std::uint8_t>("differing 1-byte values"),
      finalValue<std::uint16_t>("differing 2-byte values"),
      finalValue<std::uint32_t>("differing 4-byte values"),
      finalValue<std::uint64_t>("differing 8-byte values"),
      {"differing __half values", Claim::Safe, kTorn, everywhere<OwnHalf>(whole<__half>())},
      {"differing values by atomic_ref", Claim::Safe, kTorn,
       everywhere<OwnRelaxedAtomic>(whole<unsigned>())},
      concurrentRead<std::uint8_t>("1-byte read during stores"),
      concurrentRead<std::uint16_t>("2-byte read during stores"),
      concurrentRead<std::uint32_t>("4-byte read during stores"),
      concurrentRead<std::uint64_t>("8-byte read during stores"),
      {"last thread expected to win", Claim::Harmful, "winner chosen by atomicMax",
       everywhere<CountOnLastLane>(equals(kRacers - 1))},
      {"winner chosen by atomicMax", Claim::Safe, "last thread expected to win",
       everywhere<ChooseLastLane>(equals(kRacers - 1))},
      {"key and value stored apart", Claim::Harmful, "pair packed for atomicExch",
       everywhere<KeyThenValue>(whole<KeyThenValue::Slot>())},
  };
}

}  // namespace crl::checks
