#include <cuda_pipeline.h>

constexpr int kStages = 3;

__global__ void sum_tiles(const float* in, float* out, int tiles) {
  __shared__ float ring[kStages][128];
  for (int ahead = 0; ahead < kStages - 1; ++ahead) {
    __pipeline_memcpy_async(&ring[ahead][threadIdx.x], &in[ahead * 128 + threadIdx.x], 4);  // expect: missing-sync
    __pipeline_commit();
  }
  float sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    __pipeline_wait_prior(kStages - 1);
    __syncthreads();
    const int next = tile + kStages - 1;
    if (next < tiles)
      __pipeline_memcpy_async(&ring[next % kStages][threadIdx.x], &in[next * 128 + threadIdx.x], 4);  // expect: missing-sync
    __pipeline_commit();
    sum += ring[tile % kStages][127 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

void launch(float* in, float* out, int tiles) { sum_tiles<<<1, 128>>>(in, out, tiles); }
