// Each barrier waits for the whole block, and has no other place to arrive at.
#include <cooperative_groups.h>
#include <cuda/barrier>
__global__ void object(int* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x);
  __syncthreads();
  if (threadIdx.x < 48) {
    bar.arrive_and_wait();  // expect: divergent-barrier
    out[threadIdx.x] = 1;
  }
}
__global__ void named(int* out) {
  if (threadIdx.x < 48) asm volatile("bar.sync 1, 64;");  // expect: divergent-barrier
  out[threadIdx.x] = 1;
}
__global__ void halves(int* out) {
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x < 48) block.barrier_wait(block.barrier_arrive());  // expect: divergent-barrier
  out[threadIdx.x] = 1;
}
void run() {
  int* a;
  cudaMalloc(&a, 4096);
  object<<<1, 64>>>(a);
  named<<<1, 64>>>(a);
  halves<<<1, 64>>>(a);
}
