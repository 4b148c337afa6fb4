// The prover gives up on the recursion. A masked tile skips the barrier that ends its reads.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void addTiles(const float* masks, float* out, int tiles) {
  __shared__ float mask[64];
  const int t = threadIdx.x + depth(2) - 2;
  float sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    mask[t] = masks[tile * 64 + t];  // expect: missing-sync
    __syncthreads();
    if (isinf(mask[0])) continue;
    sum += mask[63 - t];
    __syncthreads();
  }
  out[t] = sum;
}

void run(const float* masks, float* out, int tiles) { addTiles<<<1, 64>>>(masks, out, tiles); }
