#include <cuda/barrier>

__global__ void reverse(const float* in, float* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  __shared__ float slots[64];
  if (threadIdx.x == 0) init(&filled, blockDim.x);
  __syncthreads();
  slots[threadIdx.x] = in[threadIdx.x];
  auto token = filled.arrive();
  filled.wait(cuda::std::move(token));
  out[threadIdx.x] = slots[63 - threadIdx.x];
}
