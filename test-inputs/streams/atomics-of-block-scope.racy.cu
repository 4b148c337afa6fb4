// Two kernels are never one block.
__global__ void count(int* total) { atomicAdd_block(total, 1); }

void run() {
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  count<<<1, 64, 0, first>>>(total);
  count<<<1, 64, 0, second>>>(total);  // expect: stream-race
}
