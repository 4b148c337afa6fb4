#include <cub/cub.cuh>

__global__ void buffer_of_the_block() {
  __shared__ int* scratch;
  if (threadIdx.x == 0) scratch = static_cast<int*>(malloc(256));
  __syncthreads();
  scratch[threadIdx.x / 2] = threadIdx.x;  // expect: word-width-safe
}

__global__ void stripes_too_narrow(const float* in, float* out) {
  float items[4];
  cub::LoadDirectBlocked(threadIdx.x, in, items);
  cub::StoreDirectStriped<32>(threadIdx.x, out, items);  // expect: word-width-safe
}

__global__ void other_half(float* out) {
  __shared__ float slots[128];
  slots[threadIdx.x] = threadIdx.x;  // expect: missing-sync
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64));
  out[threadIdx.x] = slots[threadIdx.x ^ 64];
}

void launch(float* in, float* out) {
  stripes_too_narrow<<<1, 64>>>(in, out);
  other_half<<<1, 128>>>(out);
}
