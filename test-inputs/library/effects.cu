// Library functions and inline PTX that read, write or order.
#include <cuda_fp16.h>
#include <curand_kernel.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>

__global__ void hinted_store(float* y) {
  __stcs(y + threadIdx.x / 2, threadIdx.x);  // expect: word-width-safe
}
__global__ void hinted_load(float* y) {
  y[threadIdx.x] = __ldcg(y + threadIdx.x + 1);  // expect: missing-sync
}
__global__ void half_operators(__half* y) {
  y[0] += __float2half(1.f);  // expect: needs-atomic
}
__global__ void one_generator_for_all(curandState* states, float* y) {
  y[threadIdx.x] = curand_uniform(states);  // expect: sub-word-hazard
}
__global__ void ptx_store(int* y) {
  asm volatile("st.global.u32 [%0], %1;" ::"l"(y), "r"(threadIdx.x));  // expect: word-width-safe
}
__global__ void ptx_barrier_and_lane(int* y) {
  __shared__ int tile[128];
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  tile[threadIdx.x / 32 * 32 + lane] = y[threadIdx.x];
  asm volatile("bar.sync 0;");
  y[threadIdx.x] = tile[127 - threadIdx.x];
}
__global__ void ptx_copy_without_wait(const int4* x, int4* y) {
  __shared__ int4 tile[128];
  const unsigned to = __cvta_generic_to_shared(&tile[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(x + threadIdx.x));  // expect: missing-sync
  __syncthreads();
  y[threadIdx.x] = tile[127 - threadIdx.x];
}
__global__ void reduced_twice(const float* x, float* y) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  const float sum = Reduce(storage).Sum(x[threadIdx.x]);
  const float squares = Reduce(storage).Sum(x[threadIdx.x] * x[threadIdx.x]);  // expect: missing-sync
  if (threadIdx.x == 0) *y = squares - sum;
}
__global__ void direct_load_needs_no_storage(const float4* x, float4* y) {
  using Load = cub::BlockLoad<float4, 128, 1, cub::BLOCK_LOAD_DIRECT>;
  __shared__ Load::TempStorage storage;
  float4 first[1], second[1];
  Load(storage).Load(x, first);
  Load(storage).Load(x + 128, second);
  y[threadIdx.x] = first[0].x > 0.f ? first[0] : second[0];
}

void run(float* y, const float* x, __half* h, curandState* states, int* a, int4* v, int4* w, float4* f, float4* g) {
  hinted_store<<<1, 128>>>(y);
  hinted_load<<<1, 128>>>(y);
  half_operators<<<1, 128>>>(h);
  one_generator_for_all<<<1, 128>>>(states, y);
  ptx_store<<<1, 128>>>(a);
  ptx_barrier_and_lane<<<1, 128>>>(a);
  ptx_copy_without_wait<<<1, 128>>>(v, w);
  reduced_twice<<<1, 128>>>(x, y);
  direct_load_needs_no_storage<<<1, 128>>>(f, g);
}
