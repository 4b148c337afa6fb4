// The prover gives up on the recursion. Small sizes fit in one block, and the race takes two.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void addUp(const int* in, int* sums, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) sums[threadIdx.x + depth(2)] += in[i];  // expect: needs-atomic
}

void run(const int* in, int* sums, int n) { addUp<<<(n + 255) / 256, 256>>>(in, sums, n); }
