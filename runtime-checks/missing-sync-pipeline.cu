// Each fault of a Hopper pipeline lets a consumer see the wrong tile. The correct pipeline never
// does.

// flags: -arch=sm_90
#include <cooperative_groups.h>

#include <cstdint>
#include <cuda/ptx>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

namespace ptx = cuda::ptx;

// A trial is one consumer, which has a row of each tile. The rows start in the same bank, so a
// warp's reads of them are slow.
constexpr unsigned kConsumers = 128;
constexpr unsigned kProducer = kConsumers;
constexpr unsigned kColumns = 32;
constexpr unsigned kBlocks = kTrialsPerLaunch / kConsumers;
/// Each try may itself wait for a while.
constexpr unsigned kTries = 1U << 16;
/// In nanoseconds: longer than a copy takes.
constexpr unsigned kDelay = 4000;

struct alignas(128) Tile {
  unsigned rows[kConsumers][kColumns];
};
constexpr std::uint32_t kTileBytes = sizeof(Tile);

/// Every word of the first is 1, and of the second 2.
struct Tiles {
  Tile at[2];
};

__global__ void fillTiles(Tiles* tiles) {
  for (unsigned& word : tiles->at[blockIdx.x].rows[threadIdx.x]) word = blockIdx.x + 1;
}

__device__ unsigned trial() { return blockIdx.x * kConsumers + threadIdx.x; }

__device__ bool await(std::uint64_t* barrier, unsigned parity = 0) {
  for (unsigned i = 0; i < kTries; ++i) {
    if (ptx::mbarrier_try_wait_parity(barrier, parity)) return true;
  }
  return false;
}

__device__ void arriveAndExpect(std::uint64_t* barrier, std::uint32_t bytes) {
  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier,
                                 bytes);
}

// Two tiles pass through one stage. Each has a `full` barrier of its own, so that no fault can
// overrun a barrier's count.

enum class Fault : std::uint8_t { None, EarlyRelease, NoFullWait, NoEmptyWait, NoProxyFence };

struct Ring {
  Tile stage;
  std::uint64_t full[2], empty;
};

template <Fault kFault>
__device__ void produce(Ring& ring, const Tiles& tiles) {
  for (unsigned i = 0; i < 2; ++i) {
    if (i > 0 && kFault != Fault::NoEmptyWait && !await(&ring.empty)) return;
    arriveAndExpect(&ring.full[i], kTileBytes);
    // NOLINTNEXTLINE(bugprone-branch-clone): only a faulty instance may have the mark.
    if constexpr (kFault == Fault::None) {
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, &ring.stage, &tiles.at[i],
                         +kTileBytes, &ring.full[i]);
    } else {
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global,  // expect: missing-sync
                         &ring.stage, &tiles.at[i], +kTileBytes, &ring.full[i]);
    }
  }
  // The block must outlive its copies.
  for (std::uint64_t& full : ring.full) await(&full);
}

template <Fault kFault>
__device__ unsigned consume(Ring& ring) {
  if (kFault != Fault::NoFullWait && !await(&ring.full[0])) return kAbandoned;
  if constexpr (kFault == Fault::EarlyRelease) {
    ptx::mbarrier_arrive(&ring.empty);
    __nanosleep(kDelay);
  }
  unsigned row[kColumns];
  for (unsigned i = 0; i < kColumns; ++i) row[i] = ring.stage.rows[threadIdx.x][i];
  if constexpr (kFault != Fault::NoProxyFence) ptx::fence_proxy_async(ptx::space_shared);
  if constexpr (kFault != Fault::EarlyRelease) ptx::mbarrier_arrive(&ring.empty);
  unsigned wrong = 0;
  for (const unsigned word : row) wrong |= word ^ 1;
  if (!await(&ring.full[1])) return kAbandoned;
  return wrong == 0 && ring.stage.rows[threadIdx.x][0] == 2 ? kMessage : 0;
}

template <Fault kFault>
__global__ void passTwoTiles(unsigned* seen, const Tiles* tiles) {
  __shared__ Ring ring;
  if (threadIdx.x == kProducer) {
    for (std::uint64_t& full : ring.full) ptx::mbarrier_init(&full, 1);
    ptx::mbarrier_init(&ring.empty, +kConsumers);
    ptx::fence_proxy_async(ptx::space_shared);
  }
  __syncthreads();
  if (threadIdx.x == kProducer) produce<kFault>(ring, *tiles);
  if (threadIdx.x < kConsumers) seen[trial()] = consume<kFault>(ring);
}

// Two copies signal one barrier, which expects the bytes of `kExpected` of them.

template <unsigned kExpected>
__global__ void loadTwoTiles(unsigned* seen, const Tiles* tiles) {
  __shared__ Tiles stage;
  __shared__ std::uint64_t full;
  if (threadIdx.x == kProducer) ptx::mbarrier_init(&full, 1);
  if (threadIdx.x < kConsumers) {
    for (Tile& tile : stage.at) tile.rows[threadIdx.x][0] = 0;
  }
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x == kProducer) {
    arriveAndExpect(&full, kExpected * kTileBytes);
    for (unsigned i = 0; i < 2; ++i) {
      // If the copies overlap, the count can step over zero, and the wait runs out.
      if (i > 0) __nanosleep(kDelay);
      // NOLINTNEXTLINE(bugprone-branch-clone): only a faulty instance may have the mark.
      if constexpr (kExpected == 2) {
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, &stage.at[i], &tiles->at[i],
                           +kTileBytes, &full);
      } else {
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global,  // expect: missing-sync
                           &stage.at[i], &tiles->at[i], +kTileBytes, &full);
      }
    }
  }
  const bool landed = await(&full);
  if (threadIdx.x < kConsumers) {
    unsigned record = kAbandoned;
    if (landed) {
      const unsigned sum = stage.at[0].rows[threadIdx.x][0] + stage.at[1].rows[threadIdx.x][0];
      record = sum == 3 ? kMessage : 0;
    }
    seen[trial()] = record;
  }
  // The next phase takes the bytes that are left over, so that the block outlives its copies.
  __syncthreads();
  if (kExpected < 2 && threadIdx.x == kProducer && landed) {
    arriveAndExpect(&full, kTileBytes);
    await(&full, 1);
  }
}

// The block fills a row, which a bulk copy stores as its records. Then it clears the row.

__device__ void storeRow(unsigned* seen, const unsigned* row) {
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, &seen[trial()], row,
                     std::uint32_t{kConsumers * sizeof(unsigned)});
  ptx::cp_async_bulk_commit_group();
}

__device__ void awaitStore() { ptx::cp_async_bulk_wait_group(ptx::n32_t<0>{}); }

__global__ void storeWithoutFence(unsigned* seen) {
  __shared__ alignas(128) unsigned row[kConsumers];
  row[threadIdx.x] = kMessage;  // expect: missing-sync
  __syncthreads();
  storeRow(seen, row);
  awaitStore();
  __syncthreads();
  row[threadIdx.x] = 0;
}

__global__ void storeWithoutWait(unsigned* seen) {
  __shared__ alignas(128) unsigned row[kConsumers];
  row[threadIdx.x] = kMessage;
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  storeRow(seen, row);
  __syncthreads();
  row[threadIdx.x] = 0;  // expect: missing-sync
  awaitStore();
}

__global__ void storeWithFenceAndWait(unsigned* seen) {
  __shared__ alignas(128) unsigned row[kConsumers];
  row[threadIdx.x] = kMessage;
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  storeRow(seen, row);
  awaitStore();
  __syncthreads();
  row[threadIdx.x] = 0;
}

// Each block of a pair reads the other's row. The outer barriers keep both alive meanwhile.

template <bool kSyncsCluster>
__global__ void __cluster_dims__(2, 1, 1) readPartner(unsigned* seen) {
  __shared__ unsigned row[kConsumers];
  const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
  row[threadIdx.x] = 0;
  cluster.sync();
  if (cluster.block_rank() == 1) __nanosleep(kDelay);
  if constexpr (kSyncsCluster) {
    row[threadIdx.x] = kMessage;
    cluster.sync();
  } else {
    row[threadIdx.x] = kMessage;  // expect: missing-sync
    __syncthreads();
  }
  seen[trial()] =
      *cluster.map_shared_rank(&row[threadIdx.x], static_cast<int>(cluster.block_rank() ^ 1));
  cluster.sync();
}

template <Fault kFault>
void launchRing(unsigned* seen, Tiles* tiles) {
  fillTiles<<<2, kConsumers>>>(tiles);
  passTwoTiles<kFault><<<kBlocks, kConsumers + 32>>>(seen, tiles);
}
template <unsigned kExpected>
void launchLoads(unsigned* seen, Tiles* tiles) {
  fillTiles<<<2, kConsumers>>>(tiles);
  loadTwoTiles<kExpected><<<kBlocks, kConsumers + 32>>>(seen, tiles);
}
void launchUnfencedStore(unsigned* seen) { storeWithoutFence<<<kBlocks, kConsumers>>>(seen); }
void launchUnawaitedStore(unsigned* seen) { storeWithoutWait<<<kBlocks, kConsumers>>>(seen); }
void launchStore(unsigned* seen) { storeWithFenceAndWait<<<kBlocks, kConsumers>>>(seen); }
template <bool kSyncsCluster>
void launchPairs(unsigned* seen) {
  readPartner<kSyncsCluster><<<kBlocks, kConsumers>>>(seen);
}

template <typename Launch>
Check check(const char* name, Claim claim, const char* twin, Launch launch,
            Place place = Place::SharedWarps) {
  return {name, claim, twin, only(place, equals(kMessage, Detector::Stale), launch), kHopper};
}

}  // namespace

std::vector<Check> missingSyncPipelineChecks() {
  const char* const ring = "stage, both waits and the fence";
  const char* const early = "stage released early";
  const char* const allBytes = "bytes of both copies expected";
  const char* const fewBytes = "bytes of one copy expected";
  const char* const store = "bulk store, fence and wait";
  const char* const noFence = "bulk store, no proxy fence";
  const char* const cluster = "remote read, cluster barrier";
  const char* const block = "remote read, block barrier";
  return {
      check(early, Claim::Harmful, ring, launchRing<Fault::EarlyRelease>),
      check("stage, no wait for full", Claim::Harmful, ring, launchRing<Fault::NoFullWait>),
      check("stage, no wait for empty", Claim::Harmful, ring, launchRing<Fault::NoEmptyWait>),
      check("stage, no proxy fence", Claim::Harmful, ring, launchRing<Fault::NoProxyFence>),
      check(ring, Claim::Safe, early, launchRing<Fault::None>),
      check(fewBytes, Claim::Harmful, allBytes, launchLoads<1>),
      check(allBytes, Claim::Safe, fewBytes, launchLoads<2>),
      check(noFence, Claim::Harmful, store, launchUnfencedStore),
      check("bulk store, no wait", Claim::Unpromised, store, launchUnawaitedStore),
      check(store, Claim::Safe, noFence, launchStore),
      check(block, Claim::Harmful, cluster, launchPairs<false>, Place::SharedBlocks),
      check(cluster, Claim::Safe, block, launchPairs<true>, Place::SharedBlocks),
  };
}

}  // namespace crl::checks
