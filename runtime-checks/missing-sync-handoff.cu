// Hand-offs between two blocks, by a flag, a lock or a ticket. Without its fences, a reader sees
// the wrong value. A block first reads the word beside the message, which races with nothing but
// pulls the old message into its L1 cache.
#include <cuda/atomic>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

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

std::vector<Check> missingSyncHandoffChecks() {
  const Oracle counted = equals(kRacers);
  const char* const fenced = "flag, both fences";
  const char* const stale = "flag, writer's fence only";
  return {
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
