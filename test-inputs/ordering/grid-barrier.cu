// The blocks arrive at a counter, and wait until its top bit has flipped.
__global__ void flip(int* parts, int* out, unsigned* arrived) {
  if (threadIdx.x == 1) parts[blockIdx.x] = blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    const unsigned before = atomicAdd(arrived, blockIdx.x == 0 ? 0x80000000 - 3 : 1);
    unsigned now;
    do {
      asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(now) : "l"(arrived));
    } while (((before ^ now) & 0x80000000) == 0);
    __threadfence();
  }
  __syncthreads();
  out[blockIdx.x * 32 + threadIdx.x] = parts[threadIdx.x % 4];
}

void launch(int* parts, int* out, unsigned* arrived) { flip<<<4, 32>>>(parts, out, arrived); }
