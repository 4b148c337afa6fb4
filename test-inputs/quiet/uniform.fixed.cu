// A generator that is seeded by block gives all of its threads the same numbers, round after round.
#include <curand_kernel.h>

__global__ void untilAccepted(float* rows, unsigned long long seed, int most) {
  __shared__ float held[128];
  curandStatePhilox4_32_10_t generator;
  curand_init(seed, blockIdx.x, 0, &generator);
  float* row = rows + blockIdx.x * 128;
  for (int round = 0; round < most; ++round) {
    if (curand_uniform4(&generator).y < 0.5f) break;
    held[threadIdx.x] = row[threadIdx.x];
    __syncthreads();
    row[threadIdx.x] = held[127 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void fromStoredState(const curandState* states, float* out) {
  curandState generator = states[blockIdx.x];
  if (curand(&generator) % 2 == 0) __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = 1;
}
