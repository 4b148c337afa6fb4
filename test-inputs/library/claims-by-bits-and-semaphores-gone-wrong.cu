// Each claim here lets more than one thread through.
#include <cuda/semaphore>

__global__ void tests_another_bit(unsigned* flags, int* count) {
  if ((atomicOr(flags, 4) & 2) == 0) *count += 1;  // expect: needs-atomic
}

__global__ void a_bit_each(unsigned* flags, int* count) {
  const unsigned bit = 1u << threadIdx.x % 4;
  if ((atomicOr(flags, bit) & bit) == 0) *count += 1;  // expect: needs-atomic
}

__global__ void after_the_release(cuda::binary_semaphore<cuda::thread_scope_device>* mutex, int* count) {
  mutex->acquire();
  mutex->release();
  *count += 1;  // expect: needs-atomic
}

__global__ void one_for_each_block(int* count) {
  __shared__ cuda::binary_semaphore<cuda::thread_scope_block> mutex;
  mutex.acquire();
  *count += 1;  // expect: needs-atomic
  mutex.release();
}

void launch(unsigned* flags, int* count, cuda::binary_semaphore<cuda::thread_scope_device>* mutex) {
  tests_another_bit<<<2, 64>>>(flags, count);
  a_bit_each<<<2, 64>>>(flags, count);
  after_the_release<<<2, 64>>>(mutex, count);
  one_for_each_block<<<2, 64>>>(count);
}
