// nvcc's own atomics and fences, in the forms that take values and in those that take pointers.

constexpr int kRelaxed = __NV_ATOMIC_RELAXED;
constexpr int kDevice = __NV_THREAD_SCOPE_DEVICE;

__global__ void claim(int* taken, int* winner) {
  int expected = 0;
  if (__nv_atomic_compare_exchange_n(taken, &expected, 1, false, kRelaxed, kRelaxed, kDevice))
    *winner = threadIdx.x;
}

__global__ void claim_by_exchange(int* taken, int* winner) {
  int one = 1, old;
  __nv_atomic_exchange(taken, &one, &old, kRelaxed, kDevice);
  if (old == 0) *winner = threadIdx.x;
}

__global__ void hand_over(int* data, int* flag, int* out) {
  int value = 1;
  if (blockIdx.x == 0) {
    *data = 7;
    __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, kDevice);
    __nv_atomic_store(flag, &value, kRelaxed, kDevice);
  } else {
    do {
      __nv_atomic_load(flag, &value, __NV_ATOMIC_ACQUIRE, kDevice);
    } while (value == 0);
    *out = *data;
  }
}

void launch(int* p, int* q, int* r) {
  claim<<<2, 64>>>(p, q);
  claim_by_exchange<<<2, 64>>>(p, q);
  hand_over<<<2, 1>>>(p, q, r);
}
