// Each half of the warp waits for itself alone, which is enough.

__global__ void swap_pairs(int* out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 16) {
    asm volatile("bar.warp.sync 0xffff;");
  } else {
    asm volatile("bar.warp.sync 0xffff0000;");
  }
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}

void launch(int* out) { swap_pairs<<<1, 32>>>(out); }
