#pragma once

#include <deque>
#include <map>

#include "executor/gpu/clocks.h"
#include "executor/gpu/memory.h"
#include "executor/gpu/outcome.h"

// The state of the simulated GPU: its threads, their blocks and clusters, and their barriers.

namespace crl::executor {

inline constexpr std::uint32_t kWarpgroupSize = 128;

struct Block;
struct Thread;

struct Frame {
  std::uint32_t returnTo = 0;
  std::uint32_t firstRegister = 0;
  std::size_t stackSize = 0;
  const Effect* call = nullptr;
  std::uint32_t site = kNone;  ///< The nearest call that has a place in the user's code.
};

/// A branch on tainted data, whose sides have not met again.
struct OpenBranch {
  std::uint32_t join;
  std::size_t depth;
  Taint outerControl;
};

/// A thread's asynchronous operations of one queue, oldest group first.
struct Groups {
  using Operations = llvm::SmallVector<std::uint32_t, 2>;
  std::vector<Operations> committed;
  Operations open;
};

struct Fence {
  Clock clock;  ///< What came before it.
  Epoch epoch;  ///< Its own moment.
  unsigned flags = 0;
  Scope scope = Scope::Thread;
};

struct Thread {
  enum State : std::uint8_t {
    kReady,
    kRunning,
    kYielded,
    kAtBarrier,
    kInCollective,
    kPolling,
    kAbandoned,
    kEnded
  };

  Block* block = nullptr;
  std::uint32_t rank = 0;
  std::array<Word, kThreadRegisters> specials;
  State state = kReady;

  std::uint32_t next = 0;  ///< Instruction.
  std::vector<Word> registers;
  llvm::SmallVector<Frame, 1> frames;
  Stack stack;
  Taint control = 0;
  llvm::SmallVector<OpenBranch, 2> openBranches;
  std::vector<std::uint32_t> visits;  ///< By site.
  const Effect* waitingIn = nullptr;
  bool hasReturned = false;  ///< It has passed an explicit `return` since its last barrier.
  Taint lastControl = 0;     ///< That of the branches that it has left since then.

  Clock clock;
  std::uint32_t collectives = 0;
  std::optional<Fence> releaseFence;  ///< The last.
  std::optional<Fence> deviceFence;   ///< The last of the device's scope.
  /// What its relaxed reads have seen, for a later fence: of its own block, and of any.
  std::array<Clock, 2> observed;
  std::vector<Fence> proxyFences;
  std::array<Groups, 4> queues;
  std::uint32_t clusterRound = 0;
  std::uint64_t time = 0;

  /// What its last polls saw. To see the same again is to wait.
  llvm::SmallVector<std::uint64_t, 4> polls;
  Address polled = 0;  ///< Where it last had to wait.
  std::uint64_t changesSeen = 0;
  Address awaited = 0;  ///< The mbarrier of its last wait, if that failed.

  unsigned lane() const { return rank % kWarpSize; }
  Epoch epoch() const { return {clock.firstLane + lane(), clock.lanes[lane()]}; }
  /// What it does from now on is not covered by what it has released.
  void tick() { ++clock.lanes[lane()]; }
  Word& operator[](Slot slot) { return registers[frames.back().firstRegister + slot]; }
  std::uint32_t siteOf(const Effect& effect, const Program& program) const {
    const bool isOwn = program.sites[effect.site].hasLocation || frames.back().site == kNone;
    return isOwn ? effect.site : frames.back().site;
  }
  ThreadId id() const;
};

struct Warp {
  std::uint32_t alive = 0;
  std::uint32_t waiting = 0;  ///< In a collective.
};

/// A barrier lets one thread signal for the fences of the others, and lets them fence for what it
/// has observed.
class Handover {
 public:
  void add(const Thread& thread);
  void passTo(Thread& thread);

 private:
  Join fenced_;
  std::array<Join, 2> observed_;
};

struct NamedBarrier {
  Handover handover;
  std::vector<Thread*> waiters;
  std::array<std::uint32_t, 32> arrived{};  ///< The lanes of each warp.
  std::uint32_t count = 0;                  ///< Of the threads that have arrived.
  std::uint32_t expected = 0;               ///< 0 for all that have not exited.
  Word votes;
  Join released;
  std::vector<Epoch> arrivals;      ///< Of the warps that wait with a count: in this round,
  std::vector<Epoch> lastArrivals;  ///< and in the one before.
  /// The first warp to come lets the others go ahead. These of its lanes have done so.
  std::uint32_t firstWarp = 0;
  std::uint32_t yielded = 0;
};

/// A copy that counts for the present phase of an mbarrier.
struct Transfer {
  llvm::SmallVector<std::uint32_t, 2> operations;
  std::int64_t bytes = 0;
};

/// What a tensor copy writes, where its map is out of sight.
struct Box {
  Address map = 0;
  Access access;
  Thread* issuer = nullptr;
  Clock clock;  ///< The issuer's, at that time.
};

struct Mbarrier {
  Address address = 0;
  bool isInitialised = false;
  Access init;
  std::optional<Access> earlyUse;
  /// The cluster's barrier that publishes `init` after a fence, and the thread that fenced.
  std::optional<Epoch> published;
  const Thread* publisher = nullptr;

  std::uint32_t actor = 0;  ///< Its time is the number of completed phases.
  std::uint32_t phase = 0;
  std::int64_t expected = 0;
  std::int64_t pending = 0;
  std::int64_t bytes = 0;
  std::vector<Transfer> transfers;
  std::vector<Box> boxes;
  bool hasRelaxedSignal = false;  ///< Its waiters do not learn all that the phase has needed.
  Join released;
  Join causes;  ///< All that comes before its arrivals and signals, released or not.
  Snapshot completed;
  std::vector<Epoch> arrivals;      ///< By each one's first lane: of the present phase,
  std::vector<Epoch> lastArrivals;  ///< and of the one before.
  /// For each warpgroup, when its threads saw the last phase end.
  std::map<std::uint32_t, std::vector<Epoch>> observers;
  std::vector<Thread*> waiters;
};

struct Cluster {
  std::vector<Block*> blocks;  ///< By rank.
  std::uint32_t actor = 0;     ///< Its time is the number of completed rounds of its barrier.
  std::uint32_t round = 0;
  std::uint32_t arrived = 0;
  std::uint32_t alive = 0;
  Join released;
  Snapshot completed;
  std::vector<Thread*> waiters;
};

struct Block {
  std::uint32_t number = 0;  ///< Among those that run.
  std::uint32_t rank = 0;
  Dim3 index{};
  Cluster* cluster = nullptr;
  std::array<Word, kBlockRegisters> specials;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::uint32_t alive = 0;
  std::map<std::uint32_t, NamedBarrier> barriers;
  const Thread* skipper = nullptr;  ///< It has ended without an explicit `return`.
  Join exits;                       ///< Kept only in a cluster.
  std::vector<Access> remoteAccesses;
  /// For each warpgroup, those that have come to a wait for `wgmma`.
  std::map<std::uint32_t, std::vector<Thread*>> wgmmaWaiters;
};

inline ThreadId Thread::id() const {
  const auto along = [&](int axis) {
    return static_cast<std::int64_t>(specials[kThreadIdx + axis].bits);
  };
  return {{along(0), along(1), along(2)}, block->index};
}

}  // namespace crl::executor
