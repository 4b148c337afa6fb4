// The prover gives up on the recursion. Only the host's first trip has a block of several threads.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void halve(float* values, int threads) {
  extern __shared__ float row[];
  row[threadIdx.x] = values[threadIdx.x] * depth(2);  // expect: missing-sync
  values[threadIdx.x] = row[threads - 1 - threadIdx.x];
}

void run(float* values, unsigned length) {
  unsigned threads = length / 2;
  for (unsigned left = length / 2; left != 0;) {
    halve<<<1, threads, threads * sizeof(float)>>>(values, threads);
    left >>= 10;
    threads = left;
  }
}
