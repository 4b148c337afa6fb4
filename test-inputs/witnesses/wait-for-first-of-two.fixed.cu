// The prover gives up on the recursion. The reader waits for the step that it reads.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void steps(int* done, int* results, int* out) {
  if (blockIdx.x == 0) {
    for (int step = 0; step < depth(2); ++step) {
      results[step] = step + 7;
      __threadfence();
      atomicAdd(done, 1);
    }
  } else {
    while (atomicAdd(done, 0) < 2) {}
    __threadfence();
    *out = results[1];
  }
}

void run(int* done, int* results, int* out) { steps<<<2, 1>>>(done, results, out); }
