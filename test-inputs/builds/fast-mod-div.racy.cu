// A tile is transposed with a class that only newer versions of libcu++ have.
// No barrier separates the fill from the reads.
#include <cuda/cmath>

__global__ void transpose(const float* in, float* out, cuda::fast_mod_div<unsigned> side) {
  __shared__ float tile[64];
  tile[threadIdx.x] = in[threadIdx.x];  // expect: missing-sync
  out[threadIdx.x] = tile[threadIdx.x % side * 8 + threadIdx.x / side];
}

void run(const float* in, float* out) {
  transpose<<<1, 64>>>(in, out, cuda::fast_mod_div<unsigned>(8));
}
