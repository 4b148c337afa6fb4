// Values that only look the same for all threads, and slots that the code lets coincide.
#include <curand_kernel.h>

__global__ void seededByThread(float* out, unsigned long long seed) {
  curandState generator;
  curand_init(seed, threadIdx.x, 0, &generator);
  if (curand_uniform(&generator) < 0.5f) __syncthreads();  // expect: divergent-barrier
  out[threadIdx.x] = 1;
}

__global__ void someDrawMore(float* out, unsigned long long seed) {
  curandState generator;
  curand_init(seed, blockIdx.x, 0, &generator);
  if (threadIdx.x == 0) curand(&generator);
  if (curand_uniform(&generator) < 0.5f) __syncthreads();  // expect: divergent-barrier
  out[threadIdx.x] = 1;
}
