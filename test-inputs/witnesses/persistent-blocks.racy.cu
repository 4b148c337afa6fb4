// Each block takes several rows only where the GPU has few multiprocessors for them.
__global__ void mirror(const int* in, int* out, int rows, int rounds) {
  __shared__ int tile[64];
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (5 * slot + 1) % 64;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    tile[slot] = in[row * 64 + threadIdx.x];  // expect: missing-sync
    __syncthreads();
    out[row * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  }
}

void run(const int* in, int* out, int rows, int rounds) {
  int processors = 0;
  int resident = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, mirror, 64, 0);
  mirror<<<processors * resident, 64>>>(in, out, rows, rounds);
}
