#include <cuda_pipeline.h>

// Each iteration ends by waiting for the tile that the next one reads.
__global__ void sum_tiles(const float* in, float* out, int tiles) {
  __shared__ float ring[4][64];
  for (int ahead = 0; ahead < 3; ++ahead) {
    __pipeline_memcpy_async(&ring[ahead][threadIdx.x], &in[ahead * 64 + threadIdx.x], 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(2);
  __syncthreads();
  float sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    __pipeline_memcpy_async(&ring[(tile + 3) % 4][threadIdx.x], &in[tile * 64 + threadIdx.x], 4);
    __pipeline_commit();
    sum += ring[tile % 4][63 - threadIdx.x];
    __pipeline_wait_prior(2);
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

void launch(float* in, float* out, int tiles) { sum_tiles<<<1, 64>>>(in, out, tiles); }
