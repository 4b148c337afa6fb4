// The launcher starts its kernel early only in a build for sm_90, and no flag names an architecture.
#include <cuda_runtime.h>

constexpr int highest(int only) { return only; }
template <class... Rest>
constexpr int highest(int first, Rest... rest) {
  return first > highest(rest...) ? first : highest(rest...);
}
constexpr int highestBuilt() { return highest(__CUDA_ARCH_LIST__); }

__global__ void fill(int* values) { values[threadIdx.x] = threadIdx.x; }

__global__ void reverse(const int* values, int* out) {
  out[threadIdx.x] = values[63 - threadIdx.x];  // expect: stream-race
}

void launch(int* values, int* out, cudaStream_t stream) {
  fill<<<1, 64, 0, stream>>>(values);
  if (highestBuilt() < 900) return reverse<<<1, 64, 0, stream>>>(values, out);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(1), dim3(64), 0, stream, &early, 1};
  cudaLaunchKernelEx(&config, reverse, values, out);
}
