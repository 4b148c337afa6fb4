struct Guard {
  int* lock;
  __device__ Guard(int* lock) : lock(lock) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
  }
  __device__ ~Guard() {
    __threadfence();
    atomicExch(lock, 0);
  }
};

// The return releases the lock.
__device__ float addUnderLock(int* lock, float* total) {
  Guard guard(lock);
  *total += 1;
  return *total;
}

__global__ void number(int* lock, float* total, float* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = addUnderLock(lock, total);
}
