// Blackwell's products read shared memory until the phase that their commit signals has ended.
// flags: -arch=sm_100a
#include <cstdint>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

// M is 128 and N is 16.
constexpr uint32_t kShape = 8u << 24 | 2u << 17;

__device__ uint64_t describe(const void* tile) {
  return (__cvta_generic_to_shared(tile) & 0x3FFFF) >> 4 | 8ull << 16 | 16ull << 32 | 1ull << 46;
}
__device__ void await(uint64_t* bar, uint32_t parity) {
  while (!ptx::mbarrier_try_wait_parity(bar, parity)) {}
}

__global__ void releasesByAPlainArrival(const char* in, int tiles) {
  __shared__ alignas(128) char ring[2][4096];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) ptx::mbarrier_init(&full[threadIdx.x], 1), ptx::mbarrier_init(&empty[threadIdx.x], 1);
  __syncthreads();
  if (threadIdx.x % 32 != 0) return;
  for (int t = 0; t < tiles; ++t) {
    const int s = t % 2;
    if (threadIdx.x < 32) {
      await(&empty[s], (t / 2 + 1) % 2);
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full[s], 4096);
      ptx::cp_async_bulk(ptx::space_shared, ptx::space_global, ring[s], in + t * 4096, 4096, &full[s]);  // expect: missing-sync
    } else {
      await(&full[s], t / 2 % 2);
      ptx::tcgen05_fence_after_thread_sync();
      ptx::tcgen05_mma(ptx::kind_f16, ptx::cta_group_1, 0, describe(ring[s]), describe(ring[s]), kShape, t > 0);
      ptx::mbarrier_arrive(&empty[s]);
    }
  }
}

__global__ void readsItsAddressEarly(uint32_t* out) {
  __shared__ uint32_t address;
  if (threadIdx.x < 32) ptx::tcgen05_alloc(ptx::cta_group_1, &address, 32);  // expect: missing-sync
  uint32_t values[1];
  ptx::tcgen05_ld_32x32b(values, address);
  ptx::tcgen05_wait_ld();
  out[threadIdx.x] = values[0];
}

__global__ void overwritesTheLastRowsOfACopy() {
  __shared__ alignas(128) int4 tile[256];
  __shared__ uint64_t done;
  if (threadIdx.x == 0) ptx::mbarrier_init(&done, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    ptx::tcgen05_cp_128x256b(ptx::cta_group_1, 0, describe(tile));
    ptx::tcgen05_commit(ptx::cta_group_1, &done);
  }
  tile[128 + threadIdx.x] = {};  // expect: missing-sync
}

void run(const char* in, uint32_t* out, int n) {
  releasesByAPlainArrival<<<1, 64>>>(in, n);
  readsItsAddressEarly<<<1, 128>>>(out);
  overwritesTheLastRowsOfACopy<<<1, 128>>>();
}
