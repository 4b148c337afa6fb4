// Without the barrier or the wait, a reader sees the wrong value. With it, never.
#include <cuda_pipeline_primitives.h>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

constexpr unsigned kLast = kRacers - 1;

// One racer stores and another reads.

struct Exchange {
  unsigned seen, value;
};

struct StoreRead {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) slot.value = kMessage;  // expect: missing-sync
    if (racer.id == 0) slot.seen = slot.value;
  }
};

struct StoreBarrierRead {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) slot.value = kMessage;
    __syncthreads();
    if (racer.id == 0) slot.seen = slot.value;
  }
};

struct StoreShuffleRead {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) slot.value = kMessage;  // expect: missing-sync
    __shfl_sync(~0U, racer.id, kLast);
    if (racer.id == 0) slot.seen = slot.value;
  }
};

struct StoreSyncwarpRead {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) slot.value = kMessage;
    __syncwarp();
    if (racer.id == 0) slot.seen = slot.value;
  }
};

struct ReadStore {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) __nanosleep(200);
    if (racer.id == kLast) slot.seen = slot.value + kMessage;
    if (racer.id == 0) slot.value = 1;  // expect: missing-sync
  }
};

struct ReadBarrierStore {
  using Slot = Exchange;
  static __device__ void race(Slot& slot, Racer racer) {
    if (racer.id == kLast) __nanosleep(200);
    if (racer.id == kLast) slot.seen = slot.value + kMessage;
    __syncthreads();
    if (racer.id == 0) slot.value = 1;
  }
};

// A table of byte flags, 1,024 to a block. Each racer clears its own and raises the next two.

struct Table {
  signed char flags[kRacers];
};

struct ClearSet {
  using Slot = Table;
  static __device__ void race(Slot& table, Racer racer) {
    table.flags[racer.id] = 0;  // expect: missing-sync
    for (unsigned step = 1; step <= 2; ++step) {
      table.flags[(racer.id + step) % kRacers] = -1;  // expect: missing-sync|benign-same-value
    }
  }
};

struct ClearBarrierSet {
  using Slot = Table;
  static __device__ void race(Slot& table, Racer racer) {
    table.flags[racer.id] = 0;
    __syncthreads();
    for (unsigned step = 1; step <= 2; ++step) {
      table.flags[(racer.id + step) % kRacers] = -1;  // expect: benign-same-value
    }
  }
};

// A loop that a shared flag ends, one block a trial. The slow warp counts its rounds.

constexpr unsigned kRounds = 2;

__global__ void flagLoopWithOneBarrier(unsigned* rounds) {
  __shared__ bool going;
  if (threadIdx.x == 0) going = true;
  __syncthreads();
  unsigned round = 0;
  while (going && round <= kRounds) {
    ++round;
    if (threadIdx.x == 0 && round == kRounds) going = false;  // expect: missing-sync
    __syncthreads();
    if (threadIdx.x >= 32) __nanosleep(200);
  }
  if (threadIdx.x == 32) rounds[blockIdx.x] = round;
}

__global__ void flagLoopWithTwoBarriers(unsigned* rounds) {
  __shared__ bool going;
  if (threadIdx.x == 0) going = true;
  __syncthreads();
  unsigned round = 0;
  while (going && round <= kRounds) {
    ++round;
    __syncthreads();
    if (threadIdx.x == 0 && round == kRounds) going = false;
    __syncthreads();
    if (threadIdx.x >= 32) __nanosleep(200);
  }
  if (threadIdx.x == 32) rounds[blockIdx.x] = round;
}

// A warp sums a one from each lane.

// Lanes that sleep this long are left behind, where an ordinary branch would reconverge.
__device__ void delayOddLanes() {
  if (threadIdx.x % 2 == 1) __nanosleep(1000);
}

__global__ void plainWarpSum(unsigned* sums) {
  __shared__ unsigned part[kThreads];
  const unsigned t = threadIdx.x;
  part[t] = 1;
  __syncthreads();
  if (Lanes::racer() < 16) {
    for (unsigned gap = 16; gap > 0; gap /= 2) part[t] += part[t + gap];  // expect: missing-sync
  }
  if (Lanes::racer() == 0) sums[Lanes::trial()] = part[t];
}

__global__ void volatileWarpSum(unsigned* sums) {
  __shared__ volatile unsigned part[kThreads];
  const unsigned t = threadIdx.x;
  part[t] = 1;
  __syncthreads();
  delayOddLanes();
  if (Lanes::racer() < 16) {
    for (unsigned gap = 16; gap > 0; gap /= 2) {
      part[t] = part[t] + part[t + gap];  // expect: missing-sync
    }
  }
  if (Lanes::racer() == 0) sums[Lanes::trial()] = part[t];
}

__global__ void syncedWarpSum(unsigned* sums) {
  __shared__ unsigned part[kThreads];
  const unsigned t = threadIdx.x;
  part[t] = 1;
  __syncthreads();
  delayOddLanes();
  for (unsigned gap = 16; gap > 0; gap /= 2) {
    if (Lanes::racer() < gap) part[t] += part[t + gap];
    __syncwarp();
  }
  if (Lanes::racer() == 0) sums[Lanes::trial()] = part[t];
}

// Each thread copies a zero over a one asynchronously, and a thread of another warp reads it.

struct Zeros {
  unsigned words[kTrialsPerLaunch];
};

__global__ void copyThenBarrier(unsigned* seen, const unsigned* zeros) {
  __shared__ unsigned tile[kThreads];
  tile[threadIdx.x] = 1;
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], &zeros[Blocks::trial()], 4);  // expect: missing-sync
  __pipeline_commit();
  __syncthreads();
  seen[Blocks::trial()] = tile[kThreads - 1 - threadIdx.x] + kMessage;
  __pipeline_wait_prior(0);
}

__global__ void copyThenWait(unsigned* seen, const unsigned* zeros) {
  __shared__ unsigned tile[kThreads];
  tile[threadIdx.x] = 1;
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], &zeros[Blocks::trial()], 4);  // expect: missing-sync
  __pipeline_commit();
  __pipeline_wait_prior(0);
  seen[Blocks::trial()] = tile[kThreads - 1 - threadIdx.x] + kMessage;
}

__global__ void copyThenWaitAndBarrier(unsigned* seen, const unsigned* zeros) {
  __shared__ unsigned tile[kThreads];
  tile[threadIdx.x] = 1;
  __syncthreads();
  __pipeline_memcpy_async(&tile[threadIdx.x], &zeros[Blocks::trial()], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  seen[Blocks::trial()] = tile[kThreads - 1 - threadIdx.x] + kMessage;
}

void launchOneBarrierLoop(unsigned* rounds) {
  flagLoopWithOneBarrier<<<kTrialsPerLaunch, 64>>>(rounds);
}
void launchTwoBarrierLoop(unsigned* rounds) {
  flagLoopWithTwoBarriers<<<kTrialsPerLaunch, 64>>>(rounds);
}
void launchPlainSum(unsigned* sums) { plainWarpSum<<<dim3(kRacers, kRows), kThreads>>>(sums); }
void launchVolatileSum(unsigned* sums) {
  volatileWarpSum<<<dim3(kRacers, kRows), kThreads>>>(sums);
}
void launchSyncedSum(unsigned* sums) { syncedWarpSum<<<dim3(kRacers, kRows), kThreads>>>(sums); }
void launchCopyThenBarrier(unsigned* seen, Zeros* zeros) {
  copyThenBarrier<<<dim3(1, kRows), kThreads>>>(seen, zeros->words);
}
void launchCopyThenWait(unsigned* seen, Zeros* zeros) {
  copyThenWait<<<dim3(1, kRows), kThreads>>>(seen, zeros->words);
}
void launchCopyThenBoth(unsigned* seen, Zeros* zeros) {
  copyThenWaitAndBarrier<<<dim3(1, kRows), kThreads>>>(seen, zeros->words);
}
}  // namespace

std::vector<Check> missingSyncChecks() {
  const Oracle message = equals(kMessage);
  const Oracle counted = equals(kRacers);
  const Oracle rounds = equals(kRounds);
  constexpr int kAsyncCopy = 80;
  return {
      {"store, read", Claim::Harmful, "store, barrier, read", betweenWarps<StoreRead>(message)},
      {"store, barrier, read", Claim::Safe, "store, read", betweenWarps<StoreBarrierRead>(message)},
      {"read, store", Claim::Harmful, "read, barrier, store", betweenWarps<ReadStore>(message)},
      {"read, barrier, store", Claim::Safe, "read, store", betweenWarps<ReadBarrierStore>(message)},
      {"clear, set", Claim::Harmful, "clear, barrier, set",
       betweenWarps<ClearSet>(allOnes<Table>())},
      {"clear, barrier, set", Claim::Safe, "clear, set",
       betweenWarps<ClearBarrierSet>(allOnes<Table>())},
      {"flag loop, one barrier", Claim::Harmful, "flag loop, two barriers",
       only(Place::SharedWarps, rounds, launchOneBarrierLoop)},
      {"flag loop, two barriers", Claim::Safe, "flag loop, one barrier",
       only(Place::SharedWarps, rounds, launchTwoBarrierLoop)},
      {"store, shuffle, read", Claim::Unpromised, "store, __syncwarp, read",
       betweenLanes<StoreShuffleRead>(message)},
      {"store, __syncwarp, read", Claim::Safe, "warp sum, plain",
       betweenLanes<StoreSyncwarpRead>(message)},
      {"warp sum, plain", Claim::Harmful, "warp sum, __syncwarp",
       only(Place::SharedLanes, counted, launchPlainSum)},
      {"warp sum, volatile", Claim::Harmful, "warp sum, __syncwarp",
       only(Place::SharedLanes, counted, launchVolatileSum)},
      {"warp sum, __syncwarp", Claim::Safe, "warp sum, plain",
       only(Place::SharedLanes, counted, launchSyncedSum)},
      {"cp.async, barrier only", Claim::Harmful, "cp.async, wait and barrier",
       only(Place::SharedWarps, message, launchCopyThenBarrier), kAsyncCopy},
      {"cp.async, wait only", Claim::Harmful, "cp.async, wait and barrier",
       only(Place::SharedWarps, message, launchCopyThenWait), kAsyncCopy},
      {"cp.async, wait and barrier", Claim::Safe, "cp.async, wait only",
       only(Place::SharedWarps, message, launchCopyThenBoth), kAsyncCopy},
  };
}

}  // namespace crl::checks
