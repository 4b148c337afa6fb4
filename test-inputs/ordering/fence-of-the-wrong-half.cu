// A fence that only acquires releases nothing, and the other way round.
#include <cuda/atomic>

__global__ void swapped(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 1;  // expect: missing-sync
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    __threadfence();
    *out = *data;
  }
}

__global__ void swapped_in_ptx(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 1;  // expect: missing-sync
    __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    asm volatile("fence.release.gpu;" ::: "memory");
    *out = *data;
  }
}

void launch(int* data, int* flag, int* out) {
  swapped<<<2, 1>>>(data, flag, out);
  swapped_in_ptx<<<2, 1>>>(data, flag, out);
}
