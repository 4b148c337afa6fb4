// What nvcc gives every file and Clang does not. Functions are only declared, since the analysis
// knows them by name. Most are templates, so that a project's own definition takes precedence.
#pragma once
#pragma clang system_header

#include "cuda.h"  // In quotes as Clang has it, so that both find the same file.

#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_RDC__ 1

#if CUDA_VERSION >= 13000
// Puts the fields that CUDA 13 removed back into cudaDeviceProp.
#define regsPerBlock                                                                              \
  regsPerBlock, clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, \
      maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif
#if CUDA_VERSION >= 13020
#define _NV_RSQRT_SPECIFIER  // Clang 22.1.0, which conda-forge has, lacks it.
#endif
#include <__clang_cuda_runtime_wrapper.h>
#undef regsPerBlock
#define __CUDA_RACE_LINT_HAS_RUNTIME

// Only now, or the runtime would bring in <functional>, and names that the user may have taken.
#define __CUDACC_EXTENDED_LAMBDA__ 1

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

#undef __managed__
#define __managed__ __attribute__((device))

// nvcc folds this, so it can be part of a constant expression. The attribute makes it win.
__host__ __device__ constexpr int abs(int x) __attribute__((enable_if(true, ""))) {
  return x < 0 ? -x : x;
}

// nvcc has these on the host too.
#define CUDA_RACE_LINT_MIN_MAX(Result, A, B) \
  __host__ Result min(A, B);                 \
  __host__ Result max(A, B);
#define CUDA_RACE_LINT_MIXED_MIN_MAX(Wide, Narrow) \
  CUDA_RACE_LINT_MIN_MAX(Narrow, Narrow, Narrow)   \
  CUDA_RACE_LINT_MIN_MAX(Wide, Wide, Wide)         \
  CUDA_RACE_LINT_MIN_MAX(Wide, Wide, Narrow)       \
  CUDA_RACE_LINT_MIN_MAX(Wide, Narrow, Wide)
CUDA_RACE_LINT_MIXED_MIN_MAX(unsigned, int)
CUDA_RACE_LINT_MIXED_MIN_MAX(unsigned long, long)
CUDA_RACE_LINT_MIXED_MIN_MAX(unsigned long long, long long)
CUDA_RACE_LINT_MIXED_MIN_MAX(double, float)
#undef CUDA_RACE_LINT_MIXED_MIN_MAX
#undef CUDA_RACE_LINT_MIN_MAX

namespace __cuda_race_lint {
template <class T>
struct Same {
  using Type = T;
};
template <class T>
using Value = typename Same<std::remove_cv_t<T>>::Type;
}  // namespace __cuda_race_lint

#include "declared_operators.h"
#include "void_arithmetic.h"

// Loads and stores with a cache hint. Clang has some of them, for some types.
template <class T>
__device__ T __ldcg(const T*);
template <class T>
__device__ T __ldcs(const T*);
template <class T>
__device__ T __ldcv(const T*);
template <class T>
__device__ void __stwt(T*, __cuda_race_lint::Value<T>);
template <class T>
__device__ T __ldca(const T*);
template <class T>
__device__ T __ldlu(const T*);
template <class T>
__device__ void __stwb(T*, __cuda_race_lint::Value<T>);
template <class T>
__device__ void __stcg(T*, __cuda_race_lint::Value<T>);
template <class T>
__device__ void __stcs(T*, __cuda_race_lint::Value<T>);

// The atomics that are built into nvcc.
#if CUDA_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define CUDA_RACE_LINT_ATOMIC(Result, name, ...)               \
  template <class T>                                           \
  __device__ Result __nv_atomic_##name(__VA_ARGS__, int order, \
                                       int scope = __NV_THREAD_SCOPE_SYSTEM);
#define CUDA_RACE_LINT_UPDATE(name)                                      \
  CUDA_RACE_LINT_ATOMIC(T, fetch_##name, T*, __cuda_race_lint::Value<T>) \
  CUDA_RACE_LINT_ATOMIC(void, name, T*, __cuda_race_lint::Value<T>)
CUDA_RACE_LINT_UPDATE(add)
CUDA_RACE_LINT_UPDATE(sub)
CUDA_RACE_LINT_UPDATE(and)
CUDA_RACE_LINT_UPDATE(or)
CUDA_RACE_LINT_UPDATE(xor)
CUDA_RACE_LINT_UPDATE(min)
CUDA_RACE_LINT_UPDATE(max)
CUDA_RACE_LINT_ATOMIC(T, load_n, const T*)
CUDA_RACE_LINT_ATOMIC(void, load, const T*, T*)
CUDA_RACE_LINT_ATOMIC(void, store_n, T*, __cuda_race_lint::Value<T>)
CUDA_RACE_LINT_ATOMIC(void, store, T*, const T*)
CUDA_RACE_LINT_ATOMIC(T, exchange_n, T*, __cuda_race_lint::Value<T>)
CUDA_RACE_LINT_ATOMIC(void, exchange, T*, const T*, T*)
CUDA_RACE_LINT_ATOMIC(bool, compare_exchange_n, T*, T*, __cuda_race_lint::Value<T>, bool, int)
CUDA_RACE_LINT_ATOMIC(bool, compare_exchange, T*, T*, const T*, bool, int)
#undef CUDA_RACE_LINT_UPDATE
#undef CUDA_RACE_LINT_ATOMIC
__device__ void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM);

// Cooperative groups declares clusters only for nvcc from sm_90 on. Code for several architectures
// names them in branches that older ones discard.
#define _CG_HAS_CLUSTER_GROUP
#if __CUDA_ARCH__ < 900
__device__ dim3 __clusterDim(), __clusterIdx(), __clusterGridDimInClusters(),
    __clusterRelativeBlockIdx();
__device__ unsigned __clusterDimIsSpecified(), __clusterRelativeBlockRank(),
    __clusterSizeInBlocks(), __cluster_query_shared_rank(const void*), __isCtaShared(const void*),
    __isClusterShared(const void*);
__device__ void __cluster_barrier_arrive(), __cluster_barrier_arrive_relaxed(),
    __cluster_barrier_wait(), __threadfence_cluster();
__device__ void* __cluster_map_shared_rank(const void*, unsigned);
__device__ uint2 __cluster_map_shared_multicast(const void*, unsigned);
#endif

// nvcc's traits for lambdas. To Clang they are ordinary ones.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// The atomics of sm_90, for vectors and for 128 bits. Clang has only the former, and only there.
#define CUDA_RACE_LINT_WIDE_ATOMICS(scope)                       \
  template <class = void>                                        \
  __device__ float2 atomicAdd##scope(float2*, float2);           \
  template <class = void>                                        \
  __device__ float4 atomicAdd##scope(float4*, float4);           \
  template <class T, std::enable_if_t<sizeof(T) == 16, int> = 0> \
  __device__ T atomicCAS##scope(T*, T, T);                       \
  template <class T, std::enable_if_t<sizeof(T) == 16, int> = 0> \
  __device__ T atomicExch##scope(T*, T);
CUDA_RACE_LINT_WIDE_ATOMICS()
CUDA_RACE_LINT_WIDE_ATOMICS(_block)
CUDA_RACE_LINT_WIDE_ATOMICS(_system)
#undef CUDA_RACE_LINT_WIDE_ATOMICS

// The arithmetic of sm_100 on pairs of floats.
#define CUDA_RACE_LINT_PAIRS(rounding)                  \
  template <class = void>                               \
  __device__ float2 __fadd2_##rounding(float2, float2); \
  template <class = void>                               \
  __device__ float2 __fmul2_##rounding(float2, float2); \
  template <class = void>                               \
  __device__ float2 __ffma2_##rounding(float2, float2, float2);
CUDA_RACE_LINT_PAIRS(rn)
CUDA_RACE_LINT_PAIRS(rz)
CUDA_RACE_LINT_PAIRS(rd)
CUDA_RACE_LINT_PAIRS(ru)
#undef CUDA_RACE_LINT_PAIRS

// The C library has these names too, for the host.
template <class = void>
__device__ float __tanhf(float);
template <class = void>
__device__ int __signbit(double);
template <class = void>
__device__ int __signbitl(long double);
template <class = void>
__device__ int __finitel(long double);
template <class = void>
__device__ int __isinfl(long double);
template <class = void>
__device__ int __isnanl(long double);

template <class = void>
__device__ void* __nv_aligned_device_malloc(size_t, size_t);

// Removed from the device's runtime API in CUDA 12.
template <class = void>
__device__ cudaError_t cudaDeviceSynchronize();

#if CUDA_VERSION >= 13000
// Removed from the runtime API.
template <class = void>
__host__ cudaError_t cudaThreadSynchronize();
template <class = void>
__host__ cudaError_t cudaThreadExit();
template <class = void>
__host__ cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
template <class = void>
__host__ cudaError_t cudaThreadGetLimit(size_t*, cudaLimit);
template <class = void>
__host__ cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
template <class = void>
__host__ cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = 0);
template <class = void>
__host__ cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int);
#endif
