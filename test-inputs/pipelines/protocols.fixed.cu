// Faults of counts, phases and scopes in pipelines that are spelt in PTX.
// flags: -arch=sm_90a
#include <cuda.h>

#include <cstdint>

__device__ uint32_t shared(const void* p) { return __cvta_generic_to_shared(p); }
__device__ void init(uint64_t* bar, int count) { asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(bar)), "r"(count)); }
__device__ void arrive(uint64_t* bar) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(bar)) : "memory"); }
__device__ void expect(uint64_t* bar, int bytes) { asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(bar)), "r"(bytes) : "memory"); }
__device__ void fence() { asm volatile("fence.proxy.async;" ::: "memory"); }
__device__ void clusterSync() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
#define AWAIT(bar, parity) \
  asm volatile("{ .reg .pred p; W: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @p bra D; bra W; D: }" ::"r"(shared(bar)), "r"(parity) : "memory")
#define LOAD(to, from, bytes, bar) \
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(bar)) : "memory")
__device__ uint32_t inBlock(const void* p, int rank) {
  uint32_t mapped;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(mapped) : "r"(shared(p)), "r"(rank));
  return mapped;
}

// The lanes of a warp may still read when its first lane releases the stage.
__global__ void releasesForItsWarp(const int* in, int* out, int tiles) {
  __shared__ alignas(16) int ring[2][128];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) init(&full[threadIdx.x], 1), init(&empty[threadIdx.x], 4);
  __syncthreads();
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x == 128) {
      AWAIT(&empty[t % 2], (t / 2 + 1) % 2);
      expect(&full[t % 2], 512);
      LOAD(ring[t % 2], in + t * 128, 512, &full[t % 2]);
    } else if (threadIdx.x < 128) {
      AWAIT(&full[t % 2], t / 2 % 2);
      sum += ring[t % 2][threadIdx.x];
      fence();
      __syncwarp();
      if (threadIdx.x % 32 == 0) arrive(&empty[t % 2]);
    }
  }
  out[threadIdx.x] = sum;
}

// The stage counts as empty when one of two groups of consumers has released it.
__global__ void countsOneGroupOfConsumers(int* out, int tiles) {
  __shared__ int ring[2][32];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) init(&full[threadIdx.x], 32), init(&empty[threadIdx.x], 256);
  __syncthreads();
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x >= 256) {
      AWAIT(&empty[t % 2], (t / 2 + 1) % 2);
      ring[t % 2][threadIdx.x - 256] = t;
      arrive(&full[t % 2]);
    } else {
      AWAIT(&full[t % 2], t / 2 % 2);
      sum += ring[t % 2][threadIdx.x % 32];
      arrive(&empty[t % 2]);
    }
  }
  out[threadIdx.x] = sum;
}

// Each tile of a persistent kernel starts its ring anew, though the barriers go on.
__global__ void restartsItsPhases(const int* in, int* out, int tiles) {
  __shared__ alignas(16) int ring[2][128];
  __shared__ uint64_t full[2];
  if (threadIdx.x < 2) init(&full[threadIdx.x], 1);
  __syncthreads();
  int sum = 0, phase = 0;
  for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    for (int k = 0; k < 6; ++k) {
      if (threadIdx.x == 0) {
        expect(&full[k % 2], 512);
        LOAD(ring[k % 2], in + (tile * 6 + k) * 128, 512, &full[k % 2]);
      }
      AWAIT(&full[k % 2], phase);
      sum += ring[k % 2][threadIdx.x];
      phase ^= k % 2;
      fence();
      __syncthreads();
    }
  }
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

__global__ void testsOnlyOnce(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    expect(&full, 512);
    LOAD(tile, in, 512, &full);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

// The one arrival ends the phase before any bytes are expected.
__global__ void arrivesBeforeItExpects(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 512;" ::"r"(shared(&full)) : "memory");
    LOAD(tile, in, 512, &full);
    arrive(&full);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void expectsTooMuch(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    expect(&full, 512);
    LOAD(tile, in, 512, &full);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

// Too few bytes, though the phase has only one copy.
__global__ void expectsElementsForBytes(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    expect(&full, 512);
    LOAD(tile, in, 512, &full);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

// The copies come first, so the count of bytes dips below zero.
__global__ void expectsOneOfTwoCopiesLate(const int* in, int* out) {
  __shared__ alignas(16) int a[128], b[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    LOAD(a, in, 512, &full);
    LOAD(b, in + 128, 512, &full);
    expect(&full, 1024);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

__global__ void storesAfterItsCopyHasSignalled(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  __shared__ int scale;
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    scale = in[128];
    expect(&full, 512);
    LOAD(tile, in, 512, &full);
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x] * scale;
}

__global__ void arrivesRelaxed(int* out) {
  __shared__ int cells[128];
  __shared__ uint64_t bar;
  if (threadIdx.x == 0) init(&bar, 128);
  __syncthreads();
  cells[threadIdx.x] = threadIdx.x;
  __threadfence_block();
  asm volatile("mbarrier.arrive.relaxed.cta.shared.b64 _, [%0];" ::"r"(shared(&bar)) : "memory");
  AWAIT(&bar, 0);
  out[threadIdx.x] = cells[127 - threadIdx.x];
}

__global__ void arrivesWithoutItsCopies(const int4* in, int* out, int tiles) {
  __shared__ int4 ring[2][32];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) init(&full[threadIdx.x], 32), init(&empty[threadIdx.x], 32);
  __syncthreads();
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x < 32) {
      if (t >= 2) AWAIT(&empty[t % 2], (t / 2 - 1) % 2);
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared(&ring[t % 2][threadIdx.x])), "l"(in + t * 32 + threadIdx.x));
      asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared(&full[t % 2])));
    } else {
      AWAIT(&full[t % 2], t / 2 % 2);
      sum += ring[t % 2][threadIdx.x - 32].x;
      arrive(&empty[t % 2]);
    }
  }
  out[threadIdx.x] = sum;
}

// Two buffers share the named barrier that says that one is free.
__global__ void handsBackTooEarly(int* out, int tiles) {
  __shared__ int ring[2][64];
  int sum = 0;
  for (int t = 0; t < tiles; ++t) {
    const int s = t % 2;
    if (threadIdx.x < 64) {
      if (t >= 2) asm volatile("bar.sync %0, 128;" ::"r"(3 + s) : "memory");
      ring[s][threadIdx.x] = t;
      asm volatile("bar.arrive %0, 128;" ::"r"(1 + s) : "memory");
    } else {
      asm volatile("bar.sync %0, 128;" ::"r"(1 + s) : "memory");
      sum += ring[s][threadIdx.x - 64];
      if (t + 2 < tiles) asm volatile("bar.arrive %0, 128;" ::"r"(3 + s) : "memory");
    }
  }
  out[threadIdx.x] = sum;
}

// Two groups use one named barrier, so the schedule says which warps meet.
__global__ void sharesANamedBarrier(int* out) {
  __shared__ int cells[128];
  cells[threadIdx.x] = threadIdx.x;
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  out[threadIdx.x] = cells[threadIdx.x ^ 32];
}

__global__ void __cluster_dims__(2, 1, 1) signalsABarrierNotYetMade(int* out) {
  __shared__ uint64_t bar;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(shared(&bar)));
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
  if (threadIdx.x == 0) asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inBlock(&bar, blockIdx.x ^ 1)) : "memory");
  AWAIT(&bar, 0);
  out[blockIdx.x * 128 + threadIdx.x] = 1;
}

// Nobody waits for the last release, so its target may be gone.
__global__ void __cluster_dims__(2, 1, 1) releasesToABlockThatHasLeft(int* out) {
  __shared__ uint64_t empty;
  if (threadIdx.x == 0) init(&empty, 1);
  clusterSync();
  out[blockIdx.x * 128 + threadIdx.x] = 1;
  if (threadIdx.x == 0) asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inBlock(&empty, blockIdx.x ^ 1)) : "memory");
  if (threadIdx.x == 0) AWAIT(&empty, 0);
}

__global__ void __cluster_dims__(2, 1, 1) arrivesRelaxedInItsCluster(int* out) {
  __shared__ int cells[128];
  cells[threadIdx.x] = blockIdx.x;
  asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait;" ::: "memory");
  int value;
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(inBlock(&cells[threadIdx.x], blockIdx.x ^ 1)));
  out[blockIdx.x * 128 + threadIdx.x] = value;
  clusterSync();
}

// The map is out of sight, so the phase's bytes say how far the box reaches.
__global__ void readsTheEndOfABoxEarly(const __grid_constant__ CUtensorMap map, int* out) {
  __shared__ alignas(128) int tile[256];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) init(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    expect(&full, 1024);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];"
                 ::"r"(shared(tile)), "l"(&map), "r"(shared(&full)) : "memory");
  }
  AWAIT(&full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

// The epilogue reuses the operand while the last product may still read it.
__global__ void reusesTheOperandOfAProduct(float* out) {
  __shared__ alignas(128) float tile[512];
  for (int i = threadIdx.x; i < 512; i += 256) tile[i] = 0;
  fence();
  __syncthreads();
  float a = 0, b = 0, c = 0, d = 0;
  const uint64_t operand = (shared(tile) & 0x3FFFF) >> 4 | 8ull << 16 | 16ull << 32;
  asm volatile("wgmma.fence.sync.aligned;");
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(operand));
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  __syncthreads();
  tile[threadIdx.x] = a + b + c + d;
  __syncthreads();
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

// A sparse product reads its operands like any other.
__global__ void feedsASparseProductUnfenced(float* out) {
  __shared__ alignas(128) float tile[512];
  for (int i = threadIdx.x; i < 512; i += 128) tile[i] = 0;
  fence();
  __syncthreads();
  float a = 0, b = 0, c = 0, d = 0;
  const uint64_t operand = (shared(tile) & 0x3FFFF) >> 4 | 8ull << 16 | 16ull << 32;
  asm volatile("wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, %5, 0, 1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(operand), "r"(0x44444444));
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  out[threadIdx.x] = a + b + c + d;
}

// Only the launch says that a cluster has more than the two blocks that a pair's barrier counts.
__global__ void waitsForOneNeighbour(int* out) {
  __shared__ int cell;
  __shared__ uint64_t bar;
  uint32_t rank, size;
  asm("mov.u32 %0, %%cluster_ctarank; mov.u32 %1, %%cluster_nctarank;" : "=r"(rank), "=r"(size));
  init(&bar, 1);
  clusterSync();
  cell = rank;
  asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inBlock(&bar, (rank + size - 1) % size)) : "memory");
  AWAIT(&bar, 0);
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(out[blockIdx.x]) : "r"(inBlock(&cell, (rank + 1) % size)));
  clusterSync();
}

struct Configuration {
  cudaLaunchConfig_t launch;
  cudaLaunchAttribute attribute;
};

static Configuration inClustersOf(unsigned blocks) {
  Configuration made;
  made.attribute.id = cudaLaunchAttributeClusterDimension;
  made.attribute.val.clusterDim = {blocks, 1, 1};
  made.launch = {blocks, 1, 0, nullptr, &made.attribute, 1};
  return made;
}

void run(int* a, int* b, float* x, const CUtensorMap& map, int n) {
  releasesForItsWarp<<<1, 160>>>(a, b, n);
  countsOneGroupOfConsumers<<<1, 288>>>(a, n);
  restartsItsPhases<<<4, 128>>>(a, b, n);
  testsOnlyOnce<<<1, 128>>>(a, b);
  arrivesBeforeItExpects<<<1, 128>>>(a, b);
  expectsTooMuch<<<1, 128>>>(a, b);
  expectsElementsForBytes<<<1, 128>>>(a, b);
  expectsOneOfTwoCopiesLate<<<1, 128>>>(a, b);
  storesAfterItsCopyHasSignalled<<<1, 128>>>(a, b);
  arrivesRelaxed<<<1, 128>>>(a);
  arrivesWithoutItsCopies<<<1, 64>>>(reinterpret_cast<int4*>(a), b, n);
  handsBackTooEarly<<<1, 128>>>(a, n);
  sharesANamedBarrier<<<1, 128>>>(a);
  signalsABarrierNotYetMade<<<2, 128>>>(a);
  releasesToABlockThatHasLeft<<<2, 128>>>(a);
  arrivesRelaxedInItsCluster<<<2, 128>>>(a);
  readsTheEndOfABoxEarly<<<1, 128>>>(map, a);
  reusesTheOperandOfAProduct<<<1, 256>>>(x);
  feedsASparseProductUnfenced<<<1, 128>>>(x);
  const Configuration four = inClustersOf(4);
  cudaLaunchKernelEx(&four.launch, waitsForOneNeighbour, a);
}
