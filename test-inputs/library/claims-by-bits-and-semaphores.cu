// One thread at a time, or one thread at all, gets to each update.
#include <cuda/semaphore>

__global__ void first_to_set(unsigned* flags, int* count) {
  if ((atomicOr(flags, 4) & 4) == 0) *count += 1;
}

__global__ void first_to_clear(unsigned* flags, int* count) {
  if (atomicAnd(flags, ~4u) & 4) *count += 1;
}

__global__ void list_after_its_length(int* list) { list[1 + atomicAdd(list, 1)] = threadIdx.x; }

using Mutex = cuda::binary_semaphore<cuda::thread_scope_device>;

__global__ void under_a_semaphore(Mutex* mutex, int* count) {
  mutex->acquire();
  *count += 1;
  mutex->release();
}

__global__ void if_it_is_free(Mutex* mutex, int* count) {
  if (mutex->try_acquire()) {
    *count += 1;
    mutex->release();
  }
}

void launch(unsigned* flags, int* count, Mutex* mutex) {
  first_to_set<<<2, 64>>>(flags, count);
  first_to_clear<<<2, 64>>>(flags, count);
  list_after_its_length<<<2, 64>>>(count);
  under_a_semaphore<<<2, 64>>>(mutex, count);
  if_it_is_free<<<2, 64>>>(mutex, count);
}
