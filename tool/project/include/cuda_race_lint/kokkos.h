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

#define KOKKOS_ENABLE_CUDA
#define KOKKOS_VERSION 40700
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
