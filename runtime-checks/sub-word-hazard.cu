// Split stores blend, and widened stores undo their neighbours. Narrow plain stores do neither.
#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

#include "harness/litmus.cuh"
#include "sub-word-hazard.cuh"

namespace crl::checks {
namespace {

__device__ float floatMark(Racer racer) { return __uint_as_float(mark<unsigned>(racer)); }
__device__ double doubleMark(Racer racer) {
  return __longlong_as_double(static_cast<long long>(mark<std::uint64_t>(racer)));
}

// Aligned vectors, which stay whole.

struct Double2 {
  using Slot = double2;
  static __device__ void race(Slot& slot, Racer racer) {
    slot = make_double2(doubleMark(racer), doubleMark(racer));  // expect: sub-word-hazard
  }
};

struct Int4ReadWhole {
  struct Slot {
    int4 seen, value;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = static_cast<int>(mark<unsigned>(racer));
    slot.value = make_int4(m, m, m, m);  // expect: sub-word-hazard
    if (racer.id == kRacers / 2) slot.seen = (&slot.value)[racer.zero];
  }
};

// Split stores and loads.

struct Int4ReadInPart {
  struct Slot {
    int2 seen;
    int4 value;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = static_cast<int>(mark<unsigned>(racer));
    slot.value = make_int4(m, m, m, m);  // expect: sub-word-hazard
    if (racer.id == kRacers / 2) {
      const int4 copy = (&slot.value)[racer.zero];
      slot.seen = make_int2(copy.x, copy.w);
    }
  }
};

struct Float3 {
  using Slot = float3;
  static __device__ void race(Slot& slot, Racer racer) {
    const float m = floatMark(racer);
    slot = make_float3(m, m, m);  // expect: sub-word-hazard
  }
};

struct Double4 {
  using Slot = double4;
  static __device__ void race(Slot& slot, Racer racer) {
    const double m = doubleMark(racer);
    slot = make_double4(m, m, m, m);  // expect: sub-word-hazard
  }
};

struct IntPair {
  struct Slot {
    unsigned key, value;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    slot = Slot{mark<unsigned>(racer), mark<unsigned>(racer)};  // expect: sub-word-hazard
  }
};

// Which lane wins a store depends on its width, so this one blends even within a warp.
struct MixedWidths {
  struct Slot {
    double distance;
    unsigned node;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    slot = Slot{doubleMark(racer), mark<unsigned>(racer)};  // expect: sub-word-hazard
  }
};

struct AlignedStruct {
  struct alignas(16) Slot {
    double distance;
    unsigned from, to;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = mark<unsigned>(racer);
    slot = Slot{doubleMark(racer), m, m};  // expect: sub-word-hazard
  }
};

struct CopiedBytes {
  struct Slot {
    unsigned char bytes[8];
  };
  static __device__ void race(Slot& slot, Racer racer) {
    const auto m = mark<std::uint64_t>(racer);
    memcpy(slot.bytes, &m, sizeof m);  // expect: sub-word-hazard
  }
};

struct WordAgainstByte {
  using Slot = unsigned;
  static __device__ void race(Slot& word, Racer racer) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(&word) + racer.zero;
    if (racer.id == 0) word = mark<unsigned>(racer);           // expect: sub-word-hazard
    if (racer.id == 16) bytes[2] = mark<std::uint8_t>(racer);  // expect: sub-word-hazard
  }
};

struct PackedPair {
  using Slot = unsigned long long;
  static __device__ void race(Slot& slot, Racer racer) {
    const Slot key = mark<unsigned>(racer);
    atomicExch(&slot, key << 32 | mark<unsigned>(racer));
  }
};

struct ElectedWriter {
  struct Slot {
    float3 value;
    unsigned taken;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    const float m = floatMark(racer);
    if (atomicCAS(&slot.taken, 0U, 1U) == 0) slot.value = make_float3(m, m, m);
  }
};

// Widened stores.

struct BitFields {
  struct Slot {
    unsigned low : 4, high : 4;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == 0) slot.low = 0xf;    // expect: sub-word-hazard
    if (racer.id == 16) slot.high = 0xf;  // expect: sub-word-hazard
  }
};

struct BitFieldBesideChars {
  struct Slot {
    unsigned kind : 4;
    unsigned char a, b, c;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == 0) slot.kind = 0xf;  // expect: sub-word-hazard
    if (racer.id == 16) slot.b = 0xff;   // expect: sub-word-hazard
  }
};

struct BitFieldsApart {
  struct Slot {
    unsigned low : 4;
    unsigned : 0;
    unsigned high : 4;
  };
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == 0) slot.low = 0xf;
    if (racer.id == 16) slot.high = 0xf;
  }
};

struct PlainOr {
  using Slot = unsigned;
  static __device__ void race(Slot& word, Racer racer) {
    word |= 1U << racer.id;  // expect: sub-word-hazard
  }
};

struct AtomicOr {
  using Slot = unsigned;
  static __device__ void race(Slot& word, Racer racer) { atomicOr(&word, 1U << racer.id); }
};

struct Char4WriteBack {
  using Slot = char4;
  static __device__ void race(Slot& slot, Racer racer) {
    char4 copy = (&slot)[racer.zero];
    if (racer.id % 4 == 0) copy.x = -1;
    if (racer.id % 4 == 1) copy.y = -1;
    if (racer.id % 4 == 2) copy.z = -1;
    if (racer.id % 4 == 3) copy.w = -1;
    slot = copy;  // expect: sub-word-hazard
  }
};

// Narrow stores side by side.

struct Char4Members {
  using Slot = char4;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == 0) slot.x = -1;
    if (racer.id == 1) slot.y = -1;
    if (racer.id == 2) slot.z = -1;
    if (racer.id == 3) slot.w = -1;
  }
};

struct Half2Members {
  using Slot = __half2;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == 0) slot.x = __ushort_as_half(0xffff);
    if (racer.id == 1) slot.y = __ushort_as_half(0xffff);
  }
};

template <typename T>
struct Neighbours {
  struct Slot {
    T cells[kRacers];
  };
  static __device__ void race(Slot& slot, Racer racer) { slot.cells[racer.id] = -1; }
};

template <typename Race>
std::vector<Experiment> findBlends() {
  return everywhere<Race>(whole<typename Race::Slot>());
}

template <typename Race>
std::vector<Experiment> findLostBits() {
  return everywhere<Race>(allOnes<typename Race::Slot>());
}

}  // namespace

std::vector<Check> subWordHazardChecks() {
  const char* const torn = "struct of mixed widths";
  const char* const elected = "one writer elected by atomicCAS";
  const char* const packed = "pair packed for atomicExch";
  const char* const plainOr = "bits set by plain or";
  return {
      {"int2, optimised", Claim::Safe, torn, findBlends<Int2>()},
      {"int4, optimised", Claim::Safe, torn, findBlends<Int4>()},
      {"double2, optimised", Claim::Safe, torn, findBlends<Double2>()},
      {"int4, all members read", Claim::Safe, "int4, two members read",
       everywhere<Int4ReadWhole>(whole<int4>())},
      {"int4, two members read", Claim::Harmful, "int4, all members read",
       everywhere<Int4ReadInPart>(whole<int2>())},
      {"float3", Claim::Harmful, elected, findBlends<Float3>()},
      {"double4", Claim::Harmful, elected, findBlends<Double4>()},
      {"struct aligned to 16 bytes", Claim::Harmful, elected, findBlends<AlignedStruct>()},
      {torn, Claim::Harmful, elected,
       everywhere<MixedWidths>(whole<char[sizeof(double) + sizeof(unsigned)]>())},
      {elected, Claim::Safe, torn, everywhere<ElectedWriter>(whole<float3>())},
      {"struct of two ints", Claim::Harmful, packed, findBlends<IntPair>()},
      {"8-byte memcpy", Claim::Harmful, packed, findBlends<CopiedBytes>()},
      {packed, Claim::Safe, torn, findBlends<PackedPair>()},
      {"word against one of its bytes", Claim::Harmful, "differing 4-byte values",
       findBlends<WordAgainstByte>()},
      {"bit-fields of one word", Claim::Harmful, "bit-fields of two words",
       everywhere<BitFields>(equals(0xffU))},
      {"bit-field beside plain chars", Claim::Harmful, "members of a char4",
       everywhere<BitFieldBesideChars>(equals(0xff000fU))},
      {"bit-fields of two words", Claim::Safe, "bit-fields of one word",
       everywhere<BitFieldsApart>(equals(make_uint2(0xf, 0xf)))},
      {plainOr, Claim::Harmful, "bits set by atomicOr", findLostBits<PlainOr>()},
      {"bits set by atomicOr", Claim::Safe, plainOr, findLostBits<AtomicOr>()},
      {"edited char4 written back", Claim::Harmful, "members of a char4",
       findLostBits<Char4WriteBack>()},
      {"members of a char4", Claim::Safe, "edited char4 written back",
       findLostBits<Char4Members>()},
      {"members of a __half2", Claim::Safe, plainOr, findLostBits<Half2Members>()},
      {"neighbouring bytes", Claim::Safe, plainOr, findLostBits<Neighbours<std::int8_t>>()},
      {"neighbouring shorts", Claim::Safe, plainOr, findLostBits<Neighbours<std::int16_t>>()},
  };
}

}  // namespace crl::checks
