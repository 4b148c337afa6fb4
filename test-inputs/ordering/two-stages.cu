#include <cuda/pipeline>

// The next tile is on its way while this one is read.
__global__ void sum_tiles(const float* in, float* out, int tiles) {
  __shared__ float ring[2][64];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&ring[0][threadIdx.x], &in[threadIdx.x], sizeof(float), pipe);
  pipe.producer_commit();
  float sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    pipe.producer_acquire();
    cuda::memcpy_async(&ring[(tile + 1) % 2][threadIdx.x], &in[tile * 64 + threadIdx.x], 4, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncthreads();
    sum += ring[tile % 2][63 - threadIdx.x];
    __syncthreads();
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}

void launch(float* in, float* out, int tiles) { sum_tiles<<<1, 64>>>(in, out, tiles); }
