// Plain updates get lost, and atomic ones do not.
#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

// Counting.

struct PlainAdd {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer) {
    count += 1;  // expect: needs-atomic
  }
};

struct VolatileAdd {
  using Slot = unsigned;
  static __device__ void race(volatile Slot& count, Racer) {
    count = count + 1;  // expect: needs-atomic
  }
};

struct ClearThenAdd {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer racer) {
    if (racer.id == kRacers / 2) count = 0;  // expect: needs-atomic
    atomicAdd(&count, 1U);                   // expect: needs-atomic
  }
};

struct AtomicAdd {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer) { atomicAdd(&count, 1U); }
};

struct BlockAtomicWithinBlock {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer) { atomicAdd_block(&count, 1U); }
};

struct BlockAtomicAcrossBlocks {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer) {
    atomicAdd_block(&count, 1U);  // expect: needs-atomic
  }
};

struct CompareAndSwapLoop {
  using Slot = unsigned;
  static __device__ void race(Slot& count, Racer) {
    // Each retry means that another racer has finished, which bounds the loop.
    unsigned seen = count;
    unsigned expected = 0;
    do {
      expected = seen;
      seen = atomicCAS(&count, expected, expected + 1);
    } while (seen != expected);
  }
};

// Finding a minimum. The candidates are -1 to -32, and the least is neither first nor last.

constexpr int kLeast = -static_cast<int>(kRacers);
__device__ int candidate(Racer racer) { return -1 - static_cast<int>(racer.id * 5 % kRacers); }

struct CheckThenStore {
  using Slot = int;
  static __device__ void race(Slot& least, Racer racer) {
    if (candidate(racer) < least) least = candidate(racer);  // expect: needs-atomic
  }
};

struct AtomicMin {
  using Slot = int;
  static __device__ void race(Slot& least, Racer racer) { atomicMin(&least, candidate(racer)); }
};

struct CheckThenAtomicMin {
  using Slot = int;
  static __device__ void race(Slot& least, Racer racer) {
    const int mine = candidate(racer);
    if (mine < least) atomicMin(&least, mine);  // expect: needs-atomic note
  }
};

// Claims and tickets.

struct Claimed {
  unsigned winners, taken;
};

struct PlainClaim {
  using Slot = Claimed;
  static __device__ void race(Slot& slot, Racer) {
    if (slot.taken == 0) {
      slot.taken = 1;  // expect: needs-atomic
      atomicAdd(&slot.winners, 1U);
    }
  }
};

struct AtomicClaim {
  using Slot = Claimed;
  static __device__ void race(Slot& slot, Racer) {
    if (atomicCAS(&slot.taken, 0U, 1U) == 0) atomicAdd(&slot.winners, 1U);
  }
};

struct Queue {
  signed char filled[kRacers];
  unsigned length;
};

struct AtomicTicket {
  using Slot = Queue;
  static __device__ void race(Slot& queue, Racer) {
    queue.filled[atomicAdd(&queue.length, 1U)] = -1;
  }
};

struct LastTicketResets {
  struct Slot {
    unsigned resets, tickets;
  };
  static __device__ void race(Slot& slot, Racer) {
    if (atomicAdd(&slot.tickets, 1U) == gridDim.x - 1) {
      slot.tickets = 0;
      atomicAdd(&slot.resets, 1U);
    }
  }
};

// Bellman-Ford with plain stores, one graph a trial and one edge a racer. There are three layers of
// four nodes, and the first holds the sources. Four edges, costing 1 to 4, compete for each other
// node.

constexpr unsigned kWidth = 4;
constexpr unsigned kNodes = 3 * kWidth;
// This many passes would do if no update were lost.
constexpr unsigned kLongestPath = 2;
// Once its predecessors have settled, a node takes at most one pass for each edge into it.
constexpr unsigned kMostPasses = kLongestPath * kWidth;

struct Distances {
  unsigned to[kNodes];
};
constexpr Distances kShortest{{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}};

struct Progress {
  bool changed[kMostPasses * kTrialsPerLaunch];
};

__global__ void startUnreached(Distances* graphs) {
  for (unsigned node = kWidth; node < kNodes; ++node) graphs[Blocks::trial()].to[node] = 1000;
}

template <typename Racers>
__global__ void relax(Distances* graphs, bool* changed, unsigned pass) {
  const unsigned trial = Racers::trial();
  if (pass > 0 && !changed[(pass - 1) * kTrialsPerLaunch + trial]) return;
  unsigned* distance = graphs[trial].to;
  const unsigned from = Racers::racer() / kWidth;
  const unsigned to = (from / kWidth + 1) * kWidth + Racers::racer() % kWidth;
  const unsigned through = distance[from] + 1 + (from + to) % kWidth;
  if (through < distance[to]) {
    distance[to] = through;                           // expect: needs-atomic
    changed[pass * kTrialsPerLaunch + trial] = true;  // expect: benign-same-value
  }
}

template <typename Racers, unsigned kPasses>
void relaxRepeatedly(Distances* graphs, Progress* progress) {
  startUnreached<<<dim3(1, kRows), kThreads>>>(graphs);
  for (unsigned pass = 0; pass < kPasses; ++pass) {
    relax<Racers><<<dim3(kRacers, kRows), kThreads>>>(graphs, progress->changed, pass);
  }
}

template <unsigned kPasses>
std::vector<Experiment> relaxations() {
  const Oracle shortest = equals(kShortest);
  return {experiment(Place::GlobalLanes, shortest, relaxRepeatedly<Lanes, kPasses>),
          experiment(Place::GlobalWarps, shortest, relaxRepeatedly<Warps, kPasses>),
          experiment(Place::GlobalBlocks, shortest, relaxRepeatedly<Blocks, kPasses>)};
}

}  // namespace

std::vector<Check> needsAtomicChecks() {
  const Oracle counted = equals(kRacers);
  const char* const plainAdd = "plain +=";
  const char* const plainMin = "check-then-store minimum";
  const char* const plainClaim = "test guards another effect";
  const char* const clear = "plain clear against atomicAdd";
  return {
      {plainAdd, Claim::Harmful, "atomicAdd", everywhere<PlainAdd>(counted)},
      {"volatile +=", Claim::Harmful, "atomicAdd", everywhere<VolatileAdd>(counted)},
      {clear, Claim::Harmful, "atomicAdd", everywhere<ClearThenAdd>(counted)},
      {"atomicAdd", Claim::Safe, plainAdd, everywhere<AtomicAdd>(counted)},
      {"atomicAdd_block across blocks", Claim::Unpromised, "atomicAdd",
       betweenBlocks<BlockAtomicAcrossBlocks>(counted)},
      {"atomicAdd_block within a block", Claim::Safe, plainAdd,
       betweenWarps<BlockAtomicWithinBlock>(counted)},
      {"CAS loop seeded by a plain read", Claim::Safe, plainAdd,
       everywhere<CompareAndSwapLoop>(counted)},
      {plainMin, Claim::Harmful, "atomicMin", everywhere<CheckThenStore>(equals(kLeast))},
      {"atomicMin", Claim::Safe, plainMin, everywhere<AtomicMin>(equals(kLeast))},
      {"plain read before atomicMin", Claim::Safe, plainMin,
       everywhere<CheckThenAtomicMin>(equals(kLeast))},
      {"relaxation, no extra passes", Claim::Harmful, "relaxation to a fixed point",
       relaxations<kLongestPath>()},
      {"relaxation to a fixed point", Claim::Safe, "relaxation, no extra passes",
       relaxations<kMostPasses>()},
      {plainClaim, Claim::Harmful, "claim by atomicCAS", everywhere<PlainClaim>(equals(1U))},
      {"claim by atomicCAS", Claim::Safe, plainClaim, everywhere<AtomicClaim>(equals(1U))},
      {"slots taken by atomicAdd", Claim::Safe, plainAdd,
       everywhere<AtomicTicket>(allOnes<signed char[kRacers]>())},
      {"last ticket resets the counter", Claim::Safe, clear,
       betweenBlocks<LastTicketResets>(equals(make_uint2(1, 0)))},
  };
}

}  // namespace crl::checks
