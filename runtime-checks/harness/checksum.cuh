// Feeds edge-case inputs to a group of operations, and folds all that one warp computes into a
// word.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace crl::checks {

using Long = unsigned long long;

constexpr unsigned kLanes = 32;
/// The first kLanes rounds pair each edge case with each other. The rest have scrambled inputs.
constexpr unsigned kInputRounds = kLanes + 8;

__device__ inline Long scramble(Long value) {
  value *= 0x9e3779b97f4a7c15;
  return value ^ value >> 29;
}

template <typename T>
struct Triple {
  T a, b, c;
};

/// The operands of one lane in one round. `b` is the same in all lanes.
struct Inputs {
  unsigned round;

  __device__ Triple<unsigned> words() const {
    static constexpr unsigned kEdges[kLanes] = {
        0,          1,          2,          3,          7,          8,          15,
        16,         24,         31,         32,         33,         63,         64,
        0x7f,       0x80,       0xff,       0x104,      0x7fff,     0x8000,     0xffff,
        0x7fffff,   0x800000,   0x1000001,  0x7fffffff, 0x80000000, 0x80000001, 0x89abcdef,
        0xaaaaaaaa, 0xffff0000, 0xfffffffe, 0xffffffff};
    return choose(kEdges);
  }

  __device__ Triple<Long> longs() const {
    const auto [a, b, c] = words();
    return {Long{a} << 32 | c, static_cast<Long>(static_cast<int>(b)) << (round % 2 * 32),
            Long{c} * a};
  }

  /// Zeros, subnormals, ties of each format, the ends of the integer types, infinities and a NaN.
  __device__ Triple<float> floats() const {
    static constexpr unsigned kEdges[kLanes] = {
        0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x33000000, 0x33c00000,
        0x387fc000, 0x3eaaaaab, 0x3effffff, 0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000,
        0x3f801000, 0x3f818000, 0x3fc00000, 0xc0200000, 0x42ff0000, 0x477fe000, 0x477ff000,
        0x4b000001, 0x4effffff, 0x4f000000, 0xcf000001, 0x4f800000, 0x5f000000, 0xdf800000,
        0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000};
    const auto [a, b, c] = choose(kEdges);
    return {__uint_as_float(a), __uint_as_float(b), __uint_as_float(c)};
  }

  /// The edge cases of `float`, some of them off by less than it can tell.
  __device__ Triple<double> doubles() const {
    const auto [a, b, c] = floats();
    return {__dmul_rn(a, 1 + (round % 3 * 0x1p-24)), b, c};
  }

 private:
  __device__ Triple<unsigned> choose(const unsigned* edges) const {
    const unsigned lane = threadIdx.x;
    if (round < kLanes) return {edges[lane], edges[round], edges[(lane * 5 + round * 3) % kLanes]};
    const Long own = scramble(scramble(round * kLanes + lane));
    return {static_cast<unsigned>(own), static_cast<unsigned>(scramble(round)),
            static_cast<unsigned>(own >> 32)};
  }
};

/// All NaNs count as one, since nothing promises their payload.
template <typename T>
__device__ Long bitsOf(T value) {
  return static_cast<Long>(value);
}
__device__ inline Long bitsOf(float value) {
  return isnan(value) ? ~Long{0} : __float_as_uint(value);
}
__device__ inline Long bitsOf(double value) {
  return isnan(value) ? ~Long{0} : __double_as_longlong(value);
}
__device__ inline Long bitsOf(__half value) { return bitsOf(__half2float(value)); }
__device__ inline Long bitsOf(__nv_bfloat16 value) { return bitsOf(__bfloat162float(value)); }

struct Checksum {
  Long sum = 1;

  template <typename... Values>
  __device__ void operator()(Values... values) {
    ((sum = scramble(sum + bitsOf(values))), ...);
  }
};

/// For a block of one warp. Every lane gets the same result.
template <typename Group>
__device__ unsigned checksumOf(unsigned rounds = kInputRounds) {
  Checksum own;
  for (unsigned round = 0; round < rounds; ++round) Group::compute(own, Inputs{round});
  __shared__ Long sums[kLanes];
  sums[threadIdx.x] = own.sum;
  __syncthreads();
  Checksum all;
  for (const Long sum : sums) all(sum);
  return static_cast<unsigned>(all.sum);
}

}  // namespace crl::checks
