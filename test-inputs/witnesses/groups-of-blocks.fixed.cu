// The prover gives up on the recursion. The blocks of a group meet at a counter.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void share(int* counters, int* rows, int* out, int groupSize) {
  const int group = blockIdx.x / groupSize;
  if (blockIdx.x % groupSize == 0) rows[group * 64 + threadIdx.x] = depth(2);
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(counters + group, 1);
    while (*(volatile int*)(counters + group) < groupSize) {}
    __threadfence();
  }
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = rows[group * 64 + threadIdx.x];
}

void run(int* counters, int* rows, int* out, int groupSize) {
  share<<<4, 64>>>(counters, rows, out, groupSize);
}
