#pragma once

#include <optional>
#include <string>
#include <vector>

#include "executor/code/program.h"
#include "executor/gpu/taint.h"
#include "model/gpu.h"

namespace crl::executor {

inline constexpr std::uint32_t kNone = ~0U;

/// One access, as the race detector remembers it.
struct Access {
  Address address = 0;  ///< In shared memory, it has the block's number in place of its rank.
  std::uint32_t size = 0;
  std::uint32_t actor = 0;  ///< The thread's index in vector clocks.
  std::uint32_t epoch = 0;
  std::uint32_t site = 0;
  std::uint32_t visit = 0;          ///< How often the thread has been at this site before.
  std::uint32_t operation = kNone;  ///< Set if it is asynchronous.
  std::uint32_t ownRead = kNone;    ///< Of a store, where the thread last read these bytes.
  std::uint32_t collectives = 0;    ///< How many shuffles and votes the thread has been in.
  bool writes = false;
  bool isAtomic = false;
  bool isVolatile = false;
  bool isNonCoherent = false;
  bool usesAsyncProxy = false;
  bool readsOwnStore = false;
  Scope scope = Scope::Device;
  std::uint8_t control = 0;  ///< The taint of the branches that it is under.
  std::uint8_t valueTaint = 0;
  Taint addressTaint = 0;
  std::uint64_t value = 0;  ///< Or a hash of it, if it is wide.
};

struct ThreadId {
  Dim3 thread{};
  Dim3 block{};

  bool operator==(const ThreadId&) const = default;
};

/// Where a pipeline stood when a race was seen.
struct Stage {
  Address barrier = 0;  ///< The mbarrier that ends one of the accesses, or 0.
  std::uint32_t phase = 0;
  bool wasAwaited = false;  ///< Somebody has waited for the earlier access to end.
};

struct Race {
  enum Kind : std::uint8_t { kUnordered, kNoProxyFence, kOutlivesBlock, kBeforeBlock, kBeforeInit };
  Kind kind = kUnordered;
  Access earlier;  ///< In this run. Both are the same where one access is at fault alone.
  Access later;
  ThreadId earlierThread;
  ThreadId laterThread;
  bool inOneWarp = false;
  bool laterRanBoth = false;  ///< The later thread has been at the earlier one's site too.
  bool isLastTicket = false;  ///< The later store resets a counter after its block's last draw.
  Stage stage;
};

/// A barrier that some thread skips, or a wait that never ends.
struct Divergence {
  std::uint32_t site = 0;
  ThreadId waiter;
  ThreadId other;
  Taint control = 0;
  bool followsRace = false;  ///< The condition may differ only through that.
  bool hangs = false;
  Stage stage;
  std::int64_t missingArrivals = 0;
  std::int64_t missingBytes = 0;
};

struct BranchProfile {
  bool wentThen = false;
  bool wentElse = false;
  Taint taint = 0;
};

/// What the accesses of one site have been like.
struct SiteProfile {
  Taint addressTaint = 0;
  unsigned region = kNull;  ///< Of the last.
  bool writes = false;
  bool refills = false;  ///< An asynchronous store has overwritten bytes that had been read.
};

/// What a run has shown.
struct RunOutcome {
  enum Ending : std::uint8_t {
    kComplete,
    kInvalid,  ///< The kernel rejects the launch, or leaves its memory.
    kTooLong,
    kStuck,
    kUnknown,
  };
  Ending ending = kComplete;
  std::string reason;  ///< A clause for users, unless it is complete.
  Taint blame = 0;     ///< What a fault, or a poll that never ends, depends on.
  std::int64_t neededClusterSize = 0;
  std::int64_t work = 0;

  std::vector<Race> races;
  std::optional<Divergence> divergence;
  /// Why another schedule may go otherwise, so that a clean run says too little.
  std::string doubt;

  std::vector<bool> reached;  ///< By site.
  std::vector<SiteProfile> sites;
  std::vector<std::uint32_t> stoppedAt;  ///< The instructions of the threads that had not ended.
  std::vector<BranchProfile> branches;
  std::vector<std::uint32_t> trips;  ///< By loop, the most in a row.
  Taint bounds = 0;                  ///< What was compared, or found in a shared address.
  Taint offsets = 0;                 ///< What was found in a global address.
  bool synchronisesByMemory = false;
  bool hasPolled = false;  ///< A thread has had to wait for a flag or a lock.
  /// Of the addresses of the global flags that threads have read with the device's scope, and that
  /// their own block had raised; and whether another block had raised any.
  Taint ownFlags = 0;
  bool hasHandOff = false;
  std::vector<std::string> bufferNames;  ///< By region, with those that the run has invented.
};

}  // namespace crl::executor
