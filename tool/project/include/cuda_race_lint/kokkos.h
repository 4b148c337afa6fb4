// A stand-in for Kokkos's headers, for its CUDA back end. The analysis knows views, policies,
// parallel loops and atomics by name, and follows the bodies that are constexpr.
#pragma clang system_header

#include <algorithm>
#include <iostream>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// The guards of the headers that it stands in for, should they be in the include path.
#define KOKKOS_ATOMIC_HPP
#define KOKKOS_CORE_FWD_HPP
#define KOKKOS_CORE_HPP
#define KOKKOS_DUALVIEW_HPP
#define KOKKOS_MACROS_HPP
#define KOKKOS_MATHEMATICAL_CONSTANTS_HPP
#define KOKKOS_MATHEMATICAL_FUNCTIONS_HPP
#define KOKKOS_RANDOM_HPP
#define KOKKOS_SCATTER_VIEW_HPP
#define KOKKOS_SORT_HPP_
#define KOKKOS_STATICCRSGRAPH_HPP
#define KOKKOS_TIMER_HPP
#define KOKKOS_UNORDERED_MAP_HPP
#define KOKKOSP_SCOPED_REGION_HPP

#if __has_include(<KokkosCore_config.h>)
#include <KokkosCore_config.h>
#else
#define KOKKOS_VERSION 40700
#endif
#ifndef KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA
#endif
#ifdef __CUDA_ARCH__
#define KOKKOS_IF_ON_DEVICE(code) {CUDA_RACE_LINT_UNWRAP code}
#define KOKKOS_IF_ON_HOST(code) \
  {                             \
  }
#else
#define KOKKOS_IF_ON_DEVICE(code) \
  {                               \
  }
#define KOKKOS_IF_ON_HOST(code) {CUDA_RACE_LINT_UNWRAP code}
#endif
#define CUDA_RACE_LINT_UNWRAP(...) __VA_ARGS__
#define KOKKOS_FUNCTION __host__ __device__
#define KOKKOS_INLINE_FUNCTION __host__ __device__ inline
#define KOKKOS_FORCEINLINE_FUNCTION __host__ __device__ inline
#define KOKKOS_DEFAULTED_FUNCTION __host__ __device__
#define KOKKOS_LAMBDA [=] __host__ __device__
#define KOKKOS_CLASS_LAMBDA [ =, *this ] __host__ __device__
#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_ASSERT(...) assert(__VA_ARGS__)

#include "kokkos_spaces.h"
#include "kokkos_values.h"
// These build on both.
#include "kokkos_loops.h"
#include "kokkos_views.h"
