// Without the barrier, fence or wait, a reader sees the wrong value. With it, never.
#include <cuda_pipeline_primitives.h>

#include <cuda/atomic>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

constexpr unsigned kLast = kRacers - 1;
constexpr unsigned kMessage = 42;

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

// Hand-overs between two blocks. A block first reads the word beside the message, which races with
// nothing but pulls the old message into its L1 cache.

struct Mailbox {
  unsigned beside, message;
};

struct Mail {
  Mailbox boxes[kTrialsPerLaunch];
  unsigned flags[kTrialsPerLaunch];
};

constexpr unsigned kPatience = 2000;
constexpr unsigned kHeadStart = 1000;  // Nanoseconds for the reader to fill its cache.

__device__ bool await(unsigned* flag) {
#pragma unroll 1
  for (unsigned poll = 0; poll < kPatience; ++poll) {
    if (atomicAdd(flag, 0U) == 1) return true;
  }
  return false;
}

__device__ bool tryLock(unsigned* lock) {
#pragma unroll 1
  for (unsigned attempt = 0; attempt < kPatience; ++attempt) {
    if (atomicCAS(lock, 0U, 1U) == 0) return true;
  }
  return false;
}

struct WriterFenceOnly {
  static __device__ void send(Mailbox& box, unsigned* flag) {
    box.message = kMessage;  // expect: missing-sync
    __threadfence();
    atomicExch(flag, 1U);
  }
  static __device__ unsigned receive(const Mailbox& box, unsigned* flag) {
    if (!await(flag)) return kAbandoned;
    return box.message;
  }
};

struct ReaderFenceOnly {
  static __device__ void send(Mailbox& box, unsigned* flag) {
    box.message = kMessage;  // expect: missing-sync
    atomicExch(flag, 1U);
  }
  static __device__ unsigned receive(const Mailbox& box, unsigned* flag) {
    if (!await(flag)) return kAbandoned;
    __threadfence();
    return box.message;
  }
};

struct BlockFences {
  static __device__ void send(Mailbox& box, unsigned* flag) {
    box.message = kMessage;  // expect: missing-sync
    __threadfence_block();
    atomicExch(flag, 1U);
  }
  static __device__ unsigned receive(const Mailbox& box, unsigned* flag) {
    if (!await(flag)) return kAbandoned;
    __threadfence_block();
    return box.message;
  }
};

struct BothFences {
  static __device__ void send(Mailbox& box, unsigned* flag) {
    box.message = kMessage;
    __threadfence();
    atomicExch(flag, 1U);
  }
  static __device__ unsigned receive(const Mailbox& box, unsigned* flag) {
    if (!await(flag)) return kAbandoned;
    __threadfence();
    return box.message;
  }
};

struct VolatileFlag {
  static __device__ void send(Mailbox& box, volatile unsigned* flag) {
    box.message = kMessage;
    __threadfence();
    *flag = 1;
  }
  static __device__ unsigned receive(const Mailbox& box, const volatile unsigned* flag) {
    for (unsigned poll = 0; *flag != 1; ++poll) {
      if (poll == kPatience) return kAbandoned;
    }
    __threadfence();
    return box.message;
  }
};

struct ReleaseAcquire {
  using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  static __device__ void send(Mailbox& box, unsigned* flag) {
    box.message = kMessage;
    Flag(*flag).store(1, cuda::memory_order_release);
  }
  static __device__ unsigned receive(const Mailbox& box, unsigned* flag) {
    for (unsigned poll = 0; Flag(*flag).load(cuda::memory_order_acquire) != 1; ++poll) {
      if (poll == kPatience) return kAbandoned;
    }
    return box.message;
  }
};

template <typename Protocol>
__global__ void handOver(unsigned* seen, Mail* mail) {
  const unsigned trial = Blocks::trial();
  if (blockIdx.x == 0) {
    __nanosleep(kHeadStart);
    Protocol::send(mail->boxes[trial], &mail->flags[trial]);
  } else if (mail->boxes[trial].beside == 0) {
    seen[trial] = Protocol::receive(mail->boxes[trial], &mail->flags[trial]);
  }
}

__global__ void handOverByLeaders(unsigned* seen, Mail* mail) {
  __shared__ bool arrived;
  const unsigned trial = Blocks::trial();
  if (blockIdx.x == 0) {
    __nanosleep(kHeadStart);
    mail->boxes[trial].message = kMessage;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicExch(&mail->flags[blockIdx.y], 1U);
    }
  } else {
    seen[trial] = kAbandoned + mail->boxes[trial].beside;
    __syncthreads();
    if (threadIdx.x == 0) {
      arrived = await(&mail->flags[blockIdx.y]);
      __threadfence();
    }
    __syncthreads();
    if (arrived) seen[trial] = mail->boxes[trial].message;
  }
}

// Each of the two blocks counts itself under a lock, so between them they see 1 and 2.

__global__ void unfencedLock(unsigned* seen, Mail* mail) {
  const unsigned trial = Blocks::trial();
  unsigned count = kAbandoned;
  if (mail->boxes[trial].beside == 0 && tryLock(&mail->flags[trial])) {
    count = ++mail->boxes[trial].message;  // expect: needs-atomic|missing-sync
    atomicExch(&mail->flags[trial], 0U);
  }
  atomicOr(&seen[trial], count);
}

__global__ void fencedLock(unsigned* seen, Mail* mail) {
  const unsigned trial = Blocks::trial();
  unsigned count = kAbandoned;
  if (mail->boxes[trial].beside == 0 && tryLock(&mail->flags[trial])) {
    __threadfence();
    count = ++mail->boxes[trial].message;
    __threadfence();
    atomicExch(&mail->flags[trial], 0U);
  }
  atomicOr(&seen[trial], count);
}

// Each of 32 blocks adds its part, and the one with the last ticket sums them.

struct Parts {
  unsigned sum, tickets;
  unsigned char parts[kRacers];
};

struct UnfencedLastBlock {
  using Slot = Parts;
  static __device__ void race(Slot& slot, Racer racer) {
    slot.parts[racer.id] += 1;  // expect: missing-sync
    if (atomicAdd(&slot.tickets, 1U) == gridDim.x - 1) {
      unsigned sum = 0;
      for (unsigned block = 0; block < kRacers; ++block) sum += slot.parts[block];
      slot.sum = sum;
    }
  }
};

struct FencedLastBlock {
  using Slot = Parts;
  static __device__ void race(Slot& slot, Racer racer) {
    slot.parts[racer.id] += 1;
    __threadfence();
    if (atomicAdd(&slot.tickets, 1U) == gridDim.x - 1) {
      __threadfence();
      unsigned sum = 0;
      for (unsigned block = 0; block < kRacers; ++block) sum += slot.parts[block];
      slot.sum = sum;
    }
  }
};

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
template <typename Protocol>
void launchHandOver(unsigned* seen, Mail* mail) {
  handOver<Protocol><<<dim3(2, kRows), kThreads>>>(seen, mail);
}
void launchLeaders(unsigned* seen, Mail* mail) {
  handOverByLeaders<<<dim3(2, kRows), kThreads>>>(seen, mail);
}
void launchUnfencedLock(unsigned* seen, Mail* mail) {
  unfencedLock<<<dim3(2, kRows), kThreads>>>(seen, mail);
}
void launchFencedLock(unsigned* seen, Mail* mail) {
  fencedLock<<<dim3(2, kRows), kThreads>>>(seen, mail);
}

std::vector<Experiment> mailed(void (*launch)(unsigned*, Mail*), unsigned expected = kMessage) {
  return {experiment(Place::GlobalBlocks, equals(expected, Detector::Stale), launch)};
}

}  // namespace

std::vector<Check> missingSyncChecks() {
  const Oracle message = equals(kMessage);
  const Oracle counted = equals(kRacers);
  const Oracle rounds = equals(kRounds);
  constexpr int kAsyncCopy = 80;
  const char* const fenced = "flag, both fences";
  const char* const stale = "flag, writer's fence only";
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
      {stale, Claim::Harmful, fenced, mailed(launchHandOver<WriterFenceOnly>)},
      {"flag, reader's fence only", Claim::Unpromised, fenced,
       mailed(launchHandOver<ReaderFenceOnly>)},
      {"flag, block-scoped fences", Claim::Harmful, fenced, mailed(launchHandOver<BlockFences>)},
      {fenced, Claim::Safe, stale, mailed(launchHandOver<BothFences>)},
      {"volatile flag, both fences", Claim::Safe, stale, mailed(launchHandOver<VolatileFlag>)},
      {"flag, release and acquire", Claim::Safe, stale, mailed(launchHandOver<ReleaseAcquire>)},
      {"flag, leaders fence for blocks", Claim::Safe, stale, mailed(launchLeaders)},
      {"lock, no fences", Claim::Harmful, "lock, both fences", mailed(launchUnfencedLock, 1 | 2)},
      {"lock, both fences", Claim::Safe, "lock, no fences", mailed(launchFencedLock, 1 | 2)},
      {"last block, no fences", Claim::Harmful, "last block, both fences",
       betweenBlocks<UnfencedLastBlock>(counted)},
      {"last block, both fences", Claim::Safe, "last block, no fences",
       betweenBlocks<FencedLastBlock>(counted)},
  };
}

}  // namespace crl::checks
