// The prover gives up on the recursion. The reader goes on after its last try.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void pass(int* ready, int* value, int* out) {
  if (blockIdx.x == 0) {
    *value = depth(2);  // expect: missing-sync
    __threadfence();
    atomicExch(ready, 1);
    return;
  }
  for (int tries = 5000; atomicAdd(ready, 0) == 0; --tries)
    if (tries == 0) break;
  __threadfence();
  *out = *value;
}

void run(int* ready, int* value, int* out) { pass<<<2, 1>>>(ready, value, out); }
