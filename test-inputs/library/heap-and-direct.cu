#include <cub/cub.cuh>

__global__ void own_buffer(float* out, int n) {
  float* scratch = new float[n];
  for (int i = 0; i < n; ++i) scratch[i] = threadIdx.x;
  new (out + threadIdx.x) float(scratch[0]);
  delete[] scratch;
}

__global__ void striped_copy(const float* in, float* out) {
  float items[4];
  cub::LoadDirectStriped<64>(threadIdx.x, in + blockIdx.x * 256, items);
  cub::StoreDirectStriped<64>(threadIdx.x, out + blockIdx.x * 256, items);
}

// Each half of the block has a barrier of its own.
__global__ void named_barriers(float* out) {
  __shared__ float slots[128];
  slots[threadIdx.x] = threadIdx.x;
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64));
  out[threadIdx.x] = slots[threadIdx.x ^ 63];
}

void launch(float* in, float* out) {
  striped_copy<<<4, 64>>>(in, out);
  named_barriers<<<1, 128>>>(out);
}
