// Groups of operations on edge-case inputs, each with the checksum that an H100 computes for it.
// arithmetic.cu confirms the checksums on a GPU, and the linter's tests hold its executor to them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "harness/checksum.cuh"

// Folds the %0 of some PTX that reads the three operands as %1, %2 and %3.
#define CRL_PTX(Result, result, operand, a, b, c, text)                              \
  [&] {                                                                              \
    Result value;                                                                    \
    asm volatile("{" text "}" : result(value) : operand(a), operand(b), operand(c)); \
    return value;                                                                    \
  }()
#define CRL_WORDS(text) fold(CRL_PTX(unsigned, "=r", "r", a, b, c, text))
#define CRL_LONGS(text) fold(CRL_PTX(Long, "=l", "l", x, y, z, text))
#define CRL_FLOATS(text) fold(CRL_PTX(float, "=f", "f", a, b, c, text))

namespace crl::checks {

struct Integers {
  static constexpr unsigned kChecksum = 0x666484a5;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const auto [a, b, c] = in.words();
    const auto i = static_cast<int>(a);
    const auto j = static_cast<int>(b);
    fold(a + b, a - b, a * b, a << b % 32, a >> b % 32, i >> b % 32, a < b, i < j);
    if (b != 0) fold(a / b, a % b);
    if (j != 0 && j != -1) fold(i / j, i % j);
    fold(min(a, b), max(a, b), min(i, j), max(i, j), static_cast<short>(a),
         static_cast<signed char>(a));
    fold(__mulhi(i, j), __umulhi(a, b), __mul24(i, j), __umul24(a, b), __sad(i, j, c),
         __usad(a, b, c));
    fold(__hadd(i, j), __rhadd(i, j), __uhadd(a, b), __urhadd(a, b));
    fold(__popc(a), __clz(i), __ffs(i), __brev(a), __byte_perm(a, b, c));
    fold(__funnelshift_l(a, b, c), __funnelshift_lc(a, b, c), __funnelshift_r(a, b, c),
         __funnelshift_rc(a, b, c));
  }
};

struct LongIntegers {
  static constexpr unsigned kChecksum = 0xb6c4d0f1;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const auto [x, y, z] = in.longs();
    const auto i = static_cast<long long>(x);
    const auto j = static_cast<long long>(y);
    fold(x + y, x - y, x * y, x << y % 64, x >> y % 64, i >> y % 64, x < y, i < j);
    if (y != 0) fold(x / y, x % y);
    if (j != 0 && j != -1) fold(i / j, i % j);
    fold(min(x, y), max(i, j), __mul64hi(i, j), __umul64hi(x, y));
    fold(__popcll(x), __clzll(i), __ffsll(i), __brevll(x));
  }
};

struct BitInstructions {
  static constexpr unsigned kChecksum = 0xb9333486;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const Triple<unsigned> words = in.words();
    const unsigned a = words.a, b = words.b, c = words.c;
    CRL_WORDS("bfe.u32 %0, %1, %2, %3;");
    CRL_WORDS("bfe.s32 %0, %1, %2, %3;");
    CRL_WORDS("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;");
    CRL_WORDS("bmsk.clamp.b32 %0, %2, %3;");
    CRL_WORDS("bfind.u32 %0, %1;");
    CRL_WORDS("bfind.s32 %0, %1;");
    CRL_WORDS(".reg .b32 base; and.b32 base, %2, 31; fns.b32 %0, %1, base, 3;");
    CRL_WORDS(".reg .b32 base; and.b32 base, %2, 31; fns.b32 %0, %1, base, -2;");
    CRL_WORDS(".reg .b32 base; and.b32 base, %2, 31; fns.b32 %0, %1, base, 0;");
    CRL_WORDS("prmt.b32 %0, %1, %2, %3;");
    CRL_WORDS("lop3.b32 %0, %1, %2, %3, 0xea;");
    CRL_WORDS("lop3.b32 %0, %1, %2, %3, 0x1b;");
    CRL_WORDS("shf.l.wrap.b32 %0, %1, %2, %3;");
    CRL_WORDS("shf.l.clamp.b32 %0, %1, %2, %3;");
    CRL_WORDS("shf.r.wrap.b32 %0, %1, %2, %3;");
    CRL_WORDS("shf.r.clamp.b32 %0, %1, %2, %3;");
    CRL_WORDS("shl.b32 %0, %1, %2;");
    CRL_WORDS("shr.u32 %0, %1, %2;");
    CRL_WORDS("shr.s32 %0, %1, %2;");
    CRL_WORDS("cnot.b32 %0, %1;");
    CRL_WORDS("abs.s32 %0, %1;");
    CRL_WORDS("cvt.s32.s8 %0, %1;");
    CRL_WORDS("cvt.u32.u16 %0, %1;");
    CRL_WORDS("cvt.s16.u32 %0, %1;");
    CRL_WORDS(".reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, low};");
    CRL_WORDS("set.lo.u32.u32 %0, %1, %2;");
    CRL_WORDS(
        ".reg .pred p, q; setp.gt.s32 p, %1, %2; setp.hs.xor.u32 p|q, %2, %3, !p; selp.b32 %0, %1, "
        "%2, q;");
  }
};

struct ProductsAndCarries {
  static constexpr unsigned kChecksum = 0x19e93283;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const Triple<unsigned> words = in.words();
    const unsigned a = words.a, b = words.b, c = words.c;
    CRL_WORDS("mul.hi.u32 %0, %1, %2;");
    CRL_WORDS("mul.hi.s32 %0, %1, %2;");
    CRL_WORDS("mad.lo.s32 %0, %1, %2, %3;");
    CRL_WORDS("mad.hi.s32 %0, %1, %2, %3;");
    CRL_WORDS("mad24.lo.s32 %0, %1, %2, %3;");
    CRL_WORDS("mul24.lo.u32 %0, %1, %2;");
    CRL_WORDS("add.cc.u32 %0, %1, %2; addc.cc.u32 %0, %0, %3; addc.u32 %0, %0, 0;");
    CRL_WORDS("sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %0, %3; subc.u32 %0, %0, 0;");
    CRL_WORDS("mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.cc.u32 %0, %1, %2, %0; addc.u32 %0, %0, 0;");
    fold(CRL_PTX(Long, "=l", "r", a, b, c, "mul.wide.s32 %0, %1, %2;"));
    fold(CRL_PTX(Long, "=l", "r", a, b, c, "cvt.s64.s32 %0, %3; mad.wide.u32 %0, %1, %2, %0;"));
    const Triple<Long> longs = in.longs();
    const Long x = longs.a, y = longs.b, z = longs.c;
    CRL_LONGS("mul.hi.s64 %0, %1, %2;");
    CRL_LONGS("mad.hi.u64 %0, %1, %2, %3;");
    CRL_LONGS("add.cc.u64 %0, %1, %2; addc.u64 %0, %3, 0;");
    CRL_LONGS("sub.cc.u64 %0, %1, %2; subc.u64 %0, %3, 0;");
    CRL_LONGS("bfe.s64 %0, %1, 28, 9;");
    CRL_LONGS("bfi.b64 %0, %1, %2, 60, 9;");
  }
};

// Products are spelt as intrinsics, which nvcc does not fuse with sums.
struct Floats {
  static constexpr unsigned kChecksum = 0x4faa0936;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const Triple<float> floats = in.floats();
    const float a = floats.a, b = floats.b, c = floats.c;
    fold(a + b, a - b, __fmul_rn(a, b), a / b, fmaf(a, b, c), sqrtf(a), __frcp_rn(a), fmodf(a, b));
    fold(fminf(a, b), fmaxf(a, b), fabsf(a), copysignf(a, b), __saturatef(a));
    fold(floorf(a), ceilf(a), truncf(a), rintf(a), roundf(a));
    fold(a < b, a >= b, a == b, a != b, isnan(a), isinf(a), isfinite(a));
    CRL_FLOATS("add.sat.f32 %0, %1, %2;");
    CRL_FLOATS("copysign.f32 %0, %1, %2;");
    CRL_FLOATS("set.ltu.f32.f32 %0, %1, %2;");
    CRL_FLOATS("cvt.rmi.f32.f32 %0, %1;");
    const auto [x, y, z] = in.doubles();
    fold(x + y, __dmul_rn(x, y), x / y, fma(x, y, z), sqrt(x), fmin(x, y), fmax(x, y));
    fold(floor(x), rint(x), round(x), x <= y);
  }
};

struct Conversions {
  static constexpr unsigned kChecksum = 0x1a6335dd;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const float a = in.floats().a;
    fold(__float2int_rn(a), __float2int_rz(a), __float2int_rd(a), __float2int_ru(a));
    fold(__float2uint_rn(a), __float2uint_rz(a), __float2ll_rn(a), __float2ull_ru(a));
    fold(CRL_PTX(unsigned, "=r", "f", a, a, a, "cvt.rni.sat.s8.f32 %0, %1;"));
    fold(CRL_PTX(unsigned, "=r", "f", a, a, a, "cvt.rzi.u16.f32 %0, %1;"));
    const double x = in.doubles().a;
    fold(__double2int_rn(x), __double2uint_rd(x), __double2ll_rz(x), __double2ull_rn(x));
    fold(static_cast<double>(a), static_cast<float>(x));
    const unsigned word = in.words().a;
    const Long wide = in.longs().a;
    fold(static_cast<float>(word), static_cast<float>(static_cast<int>(word)),
         static_cast<double>(word));
    fold(static_cast<float>(wide), static_cast<double>(wide),
         __ll2float_rn(static_cast<long long>(wide)));
    fold(__double2hiint(__hiloint2double(static_cast<int>(word), 1)));
  }
};

struct Halves {
  static constexpr unsigned kChecksum = 0xdf514193;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const auto [x, y, z] = in.floats();
    const __half a = __float2half(x), b = __float2half(y), c = __float2half(z);
    fold(a, __hadd(a, b), __hsub(a, b), __hmul_rn(a, b), __hfma(a, b, c), __hadd_sat(a, b));
    fold(__hmin(a, b), __hmax(a, b), __hneg(a), __habs(a), __hlt(a, b), __hgeu(a, b), hfloor(a));
    fold(__half2int_rn(a), __half2short_rz(a), __double2half(in.doubles().a));
    fold(__int2half_rn(static_cast<int>(in.words().a)));
    const __half2 pair = __hfma2(__floats2half2_rn(x, y), __halves2half2(c, a), __half2half2(b));
    fold(__low2half(pair), __high2half(pair));
    const __nv_bfloat16 d = __float2bfloat16(x), e = __float2bfloat16(y), f = __float2bfloat16(z);
    fold(d, __hadd(d, e), __hmul_rn(d, e), __hfma(d, e, f), __hmax(d, e), __hlt(d, e));
    fold(__high2bfloat16(__hadd2(__floats2bfloat162_rn(x, y), __halves2bfloat162(d, f))));
  }
};

struct Roundings {
  static constexpr unsigned kChecksum = 0x38551638;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const Triple<float> floats = in.floats();
    const float a = floats.a, b = floats.b, c = floats.c;
    const unsigned word = in.words().a;
    fold(__int2float_rz(static_cast<int>(word)), __uint2float_ru(word),
         __ull2double_rd(in.longs().a));
    fold(__double2float_rd(in.doubles().a), __float2half_rz(a), __float2bfloat16_ru(a));
    fold(__fadd_rz(a, b), __fmul_ru(a, b), __fdiv_rd(a, b), __frcp_rz(a), __fmaf_rd(a, b, c));
    CRL_FLOATS("add.rm.f32 %0, %1, %2;");
    CRL_FLOATS("mul.ftz.f32 %0, %1, %2;");
    CRL_FLOATS("max.NaN.f32 %0, %1, %2;");
  }
};

// Each lane has a cell of its own, so the results do not depend on the schedule.
struct Atomics {
  static constexpr unsigned kChecksum = 0xc9f074c1;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    __shared__ unsigned words[kLanes];
    __shared__ int integers[kLanes];
    __shared__ Long longs[kLanes];
    __shared__ double doubles[kLanes];
    const auto [a, b, c] = in.words();
    const auto [x, y, z] = in.longs();
    const auto apply = [&](auto* cells, auto start, auto update) {
      cells[threadIdx.x] = start;
      const auto old = update(&cells[threadIdx.x]);
      fold(old, cells[threadIdx.x]);
    };
    const unsigned operand = b, other = c;
    const Long wide = y, otherWide = z;
    const auto signedOperand = static_cast<int>(b);
    apply(words, a, [&](auto* cell) { return atomicAdd(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicSub(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicInc(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicDec(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicMin(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicAnd(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicOr(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicXor(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicExch(cell, operand); });
    apply(words, a, [&](auto* cell) { return atomicCAS(cell, operand, other); });
    apply(integers, static_cast<int>(a),
          [&](auto* cell) { return atomicMin(cell, signedOperand); });
    apply(integers, static_cast<int>(a),
          [&](auto* cell) { return atomicMax(cell, signedOperand); });
    apply(longs, x, [&](auto* cell) { return atomicAdd(cell, wide); });
    apply(longs, x, [&](auto* cell) { return atomicMax(cell, wide); });
    apply(longs, x, [&](auto* cell) { return atomicCAS(cell, wide, otherWide); });
    apply(doubles, in.doubles().a, [&](auto* cell) { return atomicAdd(cell, in.doubles().b); });
  }
};

struct Shuffles {
  static constexpr unsigned kChecksum = 0xe55e8e9b;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const unsigned a = threadIdx.x, b = in.round, c = in.words().c;
    const auto step = static_cast<int>(b);
    for (int width = 1; width <= warpSize; width *= 2) {
      fold(__shfl_sync(~0U, a, step, width), __shfl_sync(~0U, a, static_cast<int>(c), width));
      fold(__shfl_up_sync(~0U, a, b, width), __shfl_down_sync(~0U, a, b, width),
           __shfl_xor_sync(~0U, a, step, width));
    }
    fold(__shfl_xor_sync(~0U, in.longs().a, step), __shfl_down_sync(~0U, in.doubles().a, b));
    CRL_WORDS(".reg .pred p; shfl.sync.up.b32 %0|p, %1, %2, 0x1802, -1; @p add.u32 %0, %0, 64;");
    CRL_WORDS(".reg .pred p; shfl.sync.down.b32 %0|p, %1, %2, 0x100b, -1; @p add.u32 %0, %0, 64;");
    CRL_WORDS(".reg .pred p; shfl.sync.bfly.b32 %0|p, %1, %2, 0x1c1f, -1; @p add.u32 %0, %0, 64;");
    CRL_WORDS(".reg .pred p; shfl.sync.idx.b32 %0|p, %1, %3, 20, -1; @!p add.u32 %0, %0, 64;");
  }
};

struct VotesAndReductions {
  static constexpr unsigned kChecksum = 0xe79cf230;
  template <typename Fold>
  static __device__ void compute(Fold& fold, Inputs in) {
    const auto [a, b, c] = in.words();
    // The bits of `b` split the warp in two, and each part works under its own mask.
    const unsigned mask = (b >> threadIdx.x & 1) != 0 ? b : ~b;
    const int vote = a < b ? 1 : 0;
    fold(__ballot_sync(mask, vote), __any_sync(mask, vote), __all_sync(mask, vote),
         __uni_sync(mask, vote));
    fold(__match_any_sync(mask, a % 5), __match_any_sync(mask, Long{a % 3} << 32));
    int agree = 0;
    fold(__match_all_sync(mask, vote, &agree));
    fold(agree, __shfl_sync(mask, c, __ffs(static_cast<int>(mask)) - 1));
    fold(__reduce_add_sync(mask, c), __reduce_min_sync(mask, c), __reduce_max_sync(mask, c));
    fold(__reduce_min_sync(mask, static_cast<int>(c)),
         __reduce_max_sync(mask, static_cast<int>(c)));
    fold(__reduce_and_sync(mask, c), __reduce_or_sync(mask, c), __reduce_xor_sync(mask, c));
    fold(__syncthreads_count(vote));
    fold(__syncthreads_and(vote));
    fold(__syncthreads_or(vote));
  }
};

}  // namespace crl::checks

#undef CRL_FLOATS
#undef CRL_LONGS
#undef CRL_WORDS
#undef CRL_PTX
