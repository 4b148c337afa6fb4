// A stand-in for PyTorch's C++ headers, for trees that are linted without them. It has enough
// types for host code to instantiate its kernels and reach its launches.
#pragma once
#pragma clang system_header

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif
#if __has_include(<cuda/cmath>)
#include <cuda/cmath>
#endif
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "torch_macros.h"
#include "torch_scalars.h"
#include "torch_tensor.h"
// It builds on the scalars.
#include "torch_device.h"

struct cublasContext;

namespace c10::cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
  Device device() const;
  DeviceIndex device_index() const;
};
struct CUDAGuard {
  template <class... T>
  CUDAGuard(T&&...);
  void set_device(Argument);
  void set_index(Argument);
};
using OptionalCUDAGuard = CUDAGuard;
using CUDAStreamGuard = CUDAGuard;
CUDAStream getCurrentCUDAStream(Argument = {});
CUDAStream getDefaultCUDAStream(Argument = {});
CUDAStream getStreamFromPool(Argument = {}, Argument = {});
namespace CUDACachingAllocator {
struct Allocator {
  DataPtr allocate(size_t);
};
Allocator* get();
}  // namespace CUDACachingAllocator
void set_device(Argument), MaybeSetDevice(Argument), device_synchronize();
DeviceIndex current_device();
DeviceIndex device_count();
}  // namespace c10::cuda

namespace c10::cuda::compat {
using ::abs, ::ceil, ::copysign, ::exp, ::floor, ::log, ::max, ::min, ::pow, ::rsqrt, ::sqrt,
    ::tanh;
}

namespace c10 {
template <class T>
using intrusive_ptr = std::shared_ptr<T>;
template <class T, class... U>
intrusive_ptr<T> make_intrusive(U&&...);
template <class T>
std::vector<T> irange(T);
template <class T, class U>
std::vector<U> irange(T, U);
int64_t multiply_integers(Argument, Argument = {});
}  // namespace c10

namespace at {
using DeviceGuard = c10::cuda::CUDAGuard;
using OptionalDeviceGuard = c10::cuda::CUDAGuard;
using NoGradGuard = c10::cuda::CUDAGuard;
template <class T>
constexpr T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}
template <class T>
constexpr T round_up(T a, T b) {
  return ceil_div(a, b) * b;
}
struct GradMode {
  static bool is_enabled();
};
namespace native {}

struct PhiloxCudaState {
  PhiloxCudaState() = default;
  constexpr PhiloxCudaState(uint64_t seed, uint64_t offset) : seed_{seed}, offset_{offset} {}
  union Payload {
    uint64_t val;
    int64_t* ptr;
  };
  Payload seed_{}, offset_{};
  uint32_t offset_intragraph_ = 0;
  bool captured_ = false;
};
struct CUDAGeneratorImpl {
  std::mutex mutex_;
  PhiloxCudaState philox_cuda_state(uint64_t);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t);
  uint64_t current_seed() const;
};
struct Generator {
  std::mutex& mutex();
  template <class T>
  T* get() const;
};
template <class T>
T* get_generator_or_default(Argument, Argument);
template <class T>
T* check_generator(Argument);
}  // namespace at

namespace at::cuda {
using namespace c10::cuda;
cudaDeviceProp* getCurrentDeviceProperties();
cudaDeviceProp* getDeviceProperties(Argument);
::cublasContext* getCurrentCUDABlasHandle();
void synchronize(Argument = {});
namespace detail {
const Generator& getDefaultCUDAGenerator(Argument = {});
bool canUse32BitIndexMath(Argument, Argument = {});
constexpr int CUDA_NUM_THREADS = 1024;
constexpr int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  return (count + threads - 1) / threads;
}
}  // namespace detail
namespace philox {
constexpr std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
  return {state.seed_.val, state.offset_.val};
}
}  // namespace philox
constexpr int warp_size() { return 32; }
template <class T>
constexpr T ATenCeilDiv(T a, T b) {
  return ceil_div(a, b);
}
}  // namespace at::cuda

namespace torch {
using namespace at;
constexpr auto kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
               kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar,
               kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat,
               kF64 = kDouble;
using Dtype = ScalarType;
struct CustomClassHolder {};

/// Takes the definitions of a module or of a library of operators.
struct Library {
  template <class... T>
  Library& def(T&&...);
  template <class... T>
  Library& impl(T&&...);
  Argument& doc();
  Argument& attr(Argument);
};
}  // namespace torch

namespace pybind11 {
struct arg {
  arg(c10::Argument);
  arg &none(bool = true), &noconvert(bool = true);
  template <class T>
  arg& operator=(T&&);
};
using module = torch::Library;
using module_ = torch::Library;
}  // namespace pybind11
namespace py = pybind11;

template <class T>
constexpr T THCCeilDiv(T a, T b) {
  return at::ceil_div(a, b);
}
