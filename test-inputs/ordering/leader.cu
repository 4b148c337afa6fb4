// The thread that stores is the one that releases, though the two tests are spelt differently.
__global__ void exchange(float* slots, int* arrived, float* out) {
  if (threadIdx.x / 32 == 0 && threadIdx.x % 32 == 0) slots[blockIdx.x] = blockIdx.x;
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) != 2) {
    }
    __threadfence();
  }
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = slots[1 - blockIdx.x];
}

void launch(float* slots, int* arrived, float* out) { exchange<<<2, 64>>>(slots, arrived, out); }
