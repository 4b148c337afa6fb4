// No launch is in sight, so the indexing has to tell the block's size.

// A padded row is longer than the block is wide.
__global__ void padded_rows(const float* in) {
  __shared__ float rows[8 * 44];
  rows[threadIdx.y * 44 + threadIdx.x] = in[threadIdx.x];
  if (threadIdx.x % 4 == 0) rows[threadIdx.y * 44 + 32 + threadIdx.x / 4] = threadIdx.x;
}

__global__ void one_row_per_warp(int* out, int rows) {
  const int row = blockIdx.x * 4 + threadIdx.x / 32;
  if (row < rows && threadIdx.x % 32 == 0) out[row] = blockIdx.x;
}

__global__ void constant_grid_stride(int* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * 128) out[i] += 1;
}
