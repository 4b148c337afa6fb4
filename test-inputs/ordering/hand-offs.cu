// Release and acquire, in their usual spellings, with and without a half.
#include <cooperative_groups.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;
using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void release_and_acquire(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 42;
    Flag(*flag).store(1, cuda::memory_order_release);
  } else {
    while (Flag(*flag).load(cuda::memory_order_acquire) == 0) {}
    out[blockIdx.x] = *data;
  }
}
__global__ void relaxed_poll(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 42;  // expect: missing-sync
    Flag(*flag).store(1, cuda::memory_order_release);
  } else {
    while (Flag(*flag).load(cuda::memory_order_relaxed) == 0) {}
    out[blockIdx.x] = *data;
  }
}
__global__ void leader_signals_too_soon(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = threadIdx.x;  // expect: missing-sync
    __threadfence();
    if (threadIdx.x == 0) atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    __threadfence();
    out[threadIdx.x] = data[threadIdx.x];
  }
}
__global__ void leaders_speak_for_their_blocks(int* data, volatile int* flag, int* out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      *flag = 1;
    }
  } else {
    if (threadIdx.x == 0) {
      while (*flag == 0) {}
      __threadfence();
    }
    __syncthreads();
    out[threadIdx.x] = data[63 - threadIdx.x];
  }
}

struct Guard {
  int* lock;
  __device__ explicit Guard(int* lock) : lock(lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
  }
  __device__ ~Guard() {
    __threadfence();
    atomicExch(lock, 0);
  }
};
__global__ void lock_for_each_bucket(const int* keys, int* locks, float* sums) {
  const int bucket = keys[blockIdx.x * blockDim.x + threadIdx.x];
  const Guard guard(&locks[bucket]);
  sums[bucket] += 1.f;
}
__global__ void lock_taken_in_a_retry_loop(int* lock, float* sum) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *sum += 1.f;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
  }
}
__global__ void lock_without_fences(int* lock, float* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += 1.f;  // expect: needs-atomic
  atomicExch(lock, 0);
}

__global__ void last_block_by_vote(const float* in, float* partial, unsigned* count, float* out) {
  bool last = false;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = in[blockIdx.x];
    __threadfence();
    last = atomicInc(count, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(last)) {
    if (threadIdx.x < gridDim.x) out[threadIdx.x] = partial[threadIdx.x];
    if (threadIdx.x == 0) *count = 0;
  }
}
__global__ void first_block_is_not_last(const float* in, float* partial, unsigned* count, float* out) {
  partial[blockIdx.x] = in[blockIdx.x];  // expect: missing-sync
  __threadfence();
  if (atomicAdd(count, 1) == 0) {
    __threadfence();
    *out = partial[0] + partial[1];
  }
}
__global__ void counted_barrier(float* a, float* b, unsigned* arrived) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = i;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  b[i] = a[255 - i];
}
__global__ void grid_sync_twice_a_step(float* a, float* b, int steps) {
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  for (int step = 0; step < steps; ++step) {
    b[i] = a[255 - i];
    grid.sync();
    a[i] = b[255 - i];
    grid.sync();
  }
}
__global__ void grid_sync_once_a_step(float* a, float* b, int steps) {
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  for (int step = 0; step < steps; ++step) {
    b[i] = a[255 - i];  // expect: missing-sync
    grid.sync();
    a[i] = b[255 - i];  // expect: missing-sync
  }
}

void run(int* a, int* b, int* c, float* x, float* y, float* z, unsigned* count, int steps) {
  release_and_acquire<<<4, 1>>>(a, b, c);
  relaxed_poll<<<4, 1>>>(a, b, c);
  leader_signals_too_soon<<<2, 64>>>(a, b, c);
  leaders_speak_for_their_blocks<<<2, 64>>>(a, b, c);
  lock_for_each_bucket<<<4, 64>>>(a, b, x);
  lock_taken_in_a_retry_loop<<<4, 64>>>(a, x);
  lock_without_fences<<<4, 64>>>(a, x);
  last_block_by_vote<<<4, 64>>>(x, y, count, z);
  first_block_is_not_last<<<2, 1>>>(x, y, count, z);
  counted_barrier<<<4, 64>>>(x, y, count);
  void* arguments[] = {&x, &y, &steps};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(grid_sync_twice_a_step), 4, 64, arguments);
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(grid_sync_once_a_step), 4, 64, arguments);
}
