#include <cuda/barrier>

__global__ void stores_after_arriving(const float* in, float* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  __shared__ float slots[64];
  if (threadIdx.x == 0) init(&filled, blockDim.x);
  __syncthreads();
  auto token = filled.arrive();
  slots[threadIdx.x] = in[threadIdx.x];
  filled.wait(cuda::std::move(token));
  out[threadIdx.x] = slots[63 - threadIdx.x];
}
