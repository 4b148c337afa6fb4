// Pipelines that are spelt with libcu++, cooperative groups and the Toolkit's primitives.
// flags: -arch=sm_90a
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void releasesBeforeItReads(const int* in, int* out, int tiles) {
  __shared__ int ring[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  const bool produces = threadIdx.x < 64;
  auto pipe = cuda::make_pipeline(block, &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(&ring[t % 2][threadIdx.x], in + t * 64 + threadIdx.x, sizeof(int), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      sum += ring[t % 2][127 - threadIdx.x];
      pipe.consumer_release();
    }
  }
  out[threadIdx.x] = sum;
}

__global__ void hasMoreStagesThanSlots(const float* in, float* out, int tiles) {
  constexpr int kStages = 3, kSlots = 3;
  __shared__ alignas(16) float ring[kSlots][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  float sum = 0;
  for (int use = 0, fetch = 0; use < tiles; ++use) {
    for (; fetch < tiles && fetch < use + kStages; ++fetch) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, ring[fetch % kSlots], in + fetch * 128, cuda::aligned_size_t<16>(512), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    sum += ring[use % kSlots][threadIdx.x ^ 33];
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}

__global__ void leavesTooManyPending(const int* in, int* out, int tiles) {
  __shared__ int ring[3][128];
  auto pipe = cuda::make_pipeline();
  int sum = 0;
  for (int t = 0; t < tiles + 2; ++t) {
    pipe.producer_acquire();
    if (t < tiles) cuda::memcpy_async(&ring[t % 3][threadIdx.x], in + t * 128 + threadIdx.x, 4, pipe);
    pipe.producer_commit();
    if (t < 2) continue;
    cuda::pipeline_consumer_wait_prior<2>(pipe);
    __syncthreads();
    sum += ring[(t - 2) % 3][127 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void readsBetweenArrivalAndWait(int* out, int rounds) {
  __shared__ int cells[128];
  __shared__ Barrier bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x);
  __syncthreads();
  int value = threadIdx.x;
  for (int r = 0; r < rounds; ++r) {
    cells[threadIdx.x] = value;
    auto token = bar.arrive();
    bar.wait(std::move(token));
    value += cells[(threadIdx.x + 32) % 128];
    bar.arrive_and_wait();
  }
  out[threadIdx.x] = value;
}

__global__ void dropsOutBeforeItStores(int* out, int rounds) {
  __shared__ int seeds[64];
  __shared__ Barrier bar;
  if (threadIdx.x == 0) init(&bar, 128);
  __syncthreads();
  if (threadIdx.x >= 64) {
    seeds[threadIdx.x - 64] = threadIdx.x;
    bar.arrive_and_drop();
    return;
  }
  int sum = 0;
  for (int r = 0; r < rounds; ++r) {
    bar.arrive_and_wait();
    sum += seeds[(threadIdx.x + r) % 64];
  }
  out[threadIdx.x] = sum;
}

__global__ void waitsWithOneParity(const int* in, int* out, int tiles) {
  __shared__ alignas(16) int tile[128];
  __shared__ Barrier full;
  if (threadIdx.x == 0) {
    init(&full, 1);
    ptx::fence_proxy_async();
  }
  __syncthreads();
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x == 0) {
      cuda::device::memcpy_async_tx(tile, in + t * 128, cuda::aligned_size_t<16>(512), full);
      (void)cuda::device::barrier_arrive_tx(full, 1, 512);
    }
    full.wait_parity(t & 1);
    sum += tile[threadIdx.x];
    ptx::fence_proxy_async();
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void storesWithoutAFence(int* data) {
  namespace cde = cuda::device::experimental;
  __shared__ alignas(16) int tile[128];
  __shared__ Barrier bar;
  if (threadIdx.x == 0) {
    init(&bar, blockDim.x);
    cde::fence_proxy_async_shared_cta();
  }
  __syncthreads();
  if (threadIdx.x == 0) cuda::memcpy_async(tile, data + blockIdx.x * 128, cuda::aligned_size_t<16>(512), bar);
  bar.arrive_and_wait();
  tile[threadIdx.x] += 1;
  cde::fence_proxy_async_shared_cta();
  __syncthreads();
  if (threadIdx.x == 0) {
    cde::cp_async_bulk_shared_to_global(data + blockIdx.x * 128, tile, 512);
    cde::cp_async_bulk_commit_group();
    cde::cp_async_bulk_wait_group_read<0>();
  }
}

__global__ void forgetsToTieItsCopy(const int* in, int* out) {
  __shared__ int tile[128];
  __shared__ __mbarrier_t bar;
  if (threadIdx.x == 0) __mbarrier_init(&bar, 128);
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4);
  __pipeline_arrive_on(&bar);
  const __mbarrier_token_t token = __mbarrier_arrive(&bar);
  while (!__mbarrier_try_wait(&bar, token, 1000)) {}
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void waitsForTheOlderCopy(const int* in, int* out, int tiles) {
  __shared__ alignas(16) int ring[2][128];
  auto block = cg::this_thread_block();
  int sum = 0;
  cg::memcpy_async(block, ring[0], in, 512);
  for (int t = 0; t < tiles; ++t) {
    cg::memcpy_async(block, ring[(t + 1) % 2], in + (t + 1) * 128, 512);
    cg::wait_prior<1>(block);
    sum += ring[t % 2][127 - threadIdx.x];
    block.sync();
  }
  cg::wait(block);
  out[threadIdx.x] = sum;
}

__global__ void __cluster_dims__(2, 1, 1) expectsHalfOfItsStores(int* out) {
  __shared__ int inbox[128];
  __shared__ uint64_t arrived;
  auto cluster = cg::this_cluster();
  if (threadIdx.x == 0) ptx::mbarrier_init(&arrived, 1);
  cluster.sync();
  const unsigned peer = cluster.block_rank() ^ 1;
  if (threadIdx.x == 0) ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_shared, &arrived, 512);
  ptx::st_async(cluster.map_shared_rank(&inbox[threadIdx.x], peer), int(blockIdx.x), cluster.map_shared_rank(&arrived, peer));
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &arrived, 0)) {}
  out[blockIdx.x * 128 + threadIdx.x] = inbox[threadIdx.x];
  cluster.sync();
}

__global__ void __cluster_dims__(4, 1, 1) countsBeforeAllHaveCleared(const int* keys, int* out) {
  __shared__ int bins[128];
  auto cluster = cg::this_cluster();
  cluster.sync();
  bins[threadIdx.x] = 0;
  cluster.sync();
  const int key = keys[blockIdx.x * 128 + threadIdx.x] & 127;
  atomicAdd(cluster.map_shared_rank(bins, threadIdx.x % 4) + key, 1);
  cluster.sync();
  out[blockIdx.x * 128 + threadIdx.x] = bins[threadIdx.x];
}

__global__ void __cluster_dims__(2, 1, 1) storesAfterItsArrival(int* out) {
  __shared__ int cells[128];
  auto cluster = cg::this_cluster();
  cells[threadIdx.x] = blockIdx.x;
  auto token = cluster.barrier_arrive();
  cluster.barrier_wait(std::move(token));
  out[blockIdx.x * 128 + threadIdx.x] = *cluster.map_shared_rank(&cells[threadIdx.x], cluster.block_rank() ^ 1);
  cluster.sync();
}

__global__ void __cluster_dims__(2, 1, 1) reusesTheSourceOfARemoteCopy(int* out) {
  __shared__ alignas(16) int outbox[128], inbox[128];
  __shared__ uint64_t landed;
  auto cluster = cg::this_cluster();
  if (threadIdx.x == 0) ptx::mbarrier_init(&landed, 1);
  outbox[threadIdx.x] = blockIdx.x;
  ptx::fence_proxy_async();
  cluster.sync();
  if (threadIdx.x == 0) {
    const unsigned peer = cluster.block_rank() ^ 1;
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_shared, &landed, 512);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(inbox, peer), outbox, 512, cluster.map_shared_rank(&landed, peer));
  }
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &landed, 0)) {}
  cluster.sync();
  outbox[threadIdx.x] = inbox[threadIdx.x];
  cluster.sync();
  out[blockIdx.x * 128 + threadIdx.x] = outbox[127 - threadIdx.x];
}

__global__ void readsWhatItsBulkStoreStillWrites(int* data, int* out) {
  __shared__ alignas(16) int tile[128];
  tile[threadIdx.x] = threadIdx.x;
  ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x == 0) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, data, tile, 512);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  }
  __syncthreads();
  out[threadIdx.x] = data[threadIdx.x];
}

__global__ void reducesFromATileInUse(int* totals, int rounds) {
  __shared__ alignas(16) int tiles[2][128];
  for (int r = 0; r < rounds; ++r) {
    if (threadIdx.x == 0) ptx::cp_async_bulk_wait_group_read(ptx::n32_t<1>());
    __syncthreads();
    tiles[r % 2][threadIdx.x] = r;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x == 0) {
      ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, totals, tiles[r % 2], 512);
      ptx::cp_async_bulk_commit_group();
    }
  }
  if (threadIdx.x == 0) ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}

__global__ void countsABarrierInGlobalMemoryShort(cuda::barrier<cuda::thread_scope_block>* bar, int* cells, int* out) {
  if (threadIdx.x == 0) init(bar, 128);
  __syncthreads();
  cells[threadIdx.x] = threadIdx.x;
  bar->arrive_and_wait();
  out[threadIdx.x] = cells[127 - threadIdx.x];
}

void run(int* a, int* b, float* x, float* y, Barrier* bar, int n) {
  releasesBeforeItReads<<<1, 128>>>(a, b, n);
  hasMoreStagesThanSlots<<<1, 128>>>(x, y, n);
  leavesTooManyPending<<<1, 128>>>(a, b, n);
  readsBetweenArrivalAndWait<<<1, 128>>>(a, n);
  dropsOutBeforeItStores<<<1, 128>>>(a, n);
  waitsWithOneParity<<<1, 128>>>(a, b, n);
  storesWithoutAFence<<<2, 128>>>(a);
  forgetsToTieItsCopy<<<1, 128>>>(a, b);
  waitsForTheOlderCopy<<<1, 128>>>(a, b, n);
  expectsHalfOfItsStores<<<2, 128>>>(a);
  countsBeforeAllHaveCleared<<<4, 128>>>(a, b);
  storesAfterItsArrival<<<2, 128>>>(a);
  reusesTheSourceOfARemoteCopy<<<2, 128>>>(a);
  readsWhatItsBulkStoreStillWrites<<<1, 128>>>(a, b);
  reducesFromATileInUse<<<2, 128>>>(a, n);
  countsABarrierInGlobalMemoryShort<<<1, 128>>>(bar, a, b);
}
