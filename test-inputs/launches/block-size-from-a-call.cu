// A block size that the host gets from an unknown call hides no conflict.
int configured_threads();

__global__ void sum_without_first_barrier(int* values) {
  __shared__ int partial[1024];
  partial[threadIdx.x] = values[threadIdx.x];  // expect: missing-sync
  for (unsigned step = blockDim.x / 2; step > 0; step >>= 1) {
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    __syncthreads();
  }
}

void run(int* values) { sum_without_first_barrier<<<1, configured_threads()>>>(values); }
