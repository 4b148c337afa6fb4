#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <string>

#include "executor/code/arithmetic.h"

namespace crl::executor {

/// A register of the present function.
using Slot = std::uint32_t;
inline constexpr Slot kZero = 0;
inline constexpr Slot kSink = 1;  ///< For results that nothing reads.
using Slots = llvm::SmallVector<Slot, 4>;

enum class Scope : std::uint8_t { Thread, Block, Cluster, Device };
enum class ScalarKind : std::uint8_t { Integer, Boolean, Half, BFloat, Float, Double, Pointer };

/// Of one of the four kinds of floating-point number.
constexpr Format formatOf(ScalarKind kind) {
  return static_cast<Format>(static_cast<int>(kind) - static_cast<int>(ScalarKind::Half));
}

/// One register's bytes within an access.
struct Part {
  Slot slot = 0;
  std::uint32_t offset = 0;
  std::uint8_t size = 0;
  ScalarKind kind = ScalarKind::Integer;
};

/// The groups of asynchronous operations that a thread commits and waits for.
enum class Queue : std::uint8_t { Copy, Bulk, Wgmma, Tcgen05 };

/// An instruction that does more than compute a register. The comments list `in`, then `out`.
enum class EffectKind : std::uint8_t {
  Load,      ///< address; into `parts`
  Store,     ///< address; from `parts`
  Atomic,    ///< address, operand, second operand; the old value. Applies `operation`
  Copy,      ///< to, from, bytes
  Fill,      ///< to, byte, bytes
  Touch,     ///< address, bytes: a row of a matrix, whose values are not followed
  Allocate,  ///< ; a new buffer
  Fence,
  ProxyFence,
  InitFence,

  Barrier,  ///< number, threads or 0 for all, vote; the votes for, and all votes
  ClusterArrive,
  ClusterWait,

  WarpBarrier,  ///< mask
  Shuffle,      ///< mask, value, lane, clamp; value, whether the lane is in range
  Ballot,       ///< mask, vote; the votes for, and those who took part
  Match,        ///< mask, value; the lanes with that value, and those who took part
  Reduce,       ///< mask, value; the result of `operation`
  ActiveMask,   ///< ; the mask

  MbarrierInit,    ///< address, count
  MbarrierArrive,  ///< address, count, bytes to expect; the token
  MbarrierWait,    ///< address, token or parity; whether that phase is over
  ArriveAfter,     ///< address, the ranks to multicast to: arrives once `queue` is done

  AsyncCopy,   ///< to, from, bytes, bytes of the source
  BulkCopy,    ///< to, from, bytes, mbarrier or 0, the ranks to multicast to
  TensorCopy,  ///< shared address, tensor map, unused, mbarrier or 0, the ranks to multicast to
  AsyncStore,  ///< address, mbarrier; from `parts`
  Wgmma,       ///< descriptor, rows, whether it is transposed, whether each warp has its own rows
  Commit,
  WaitForGroups,  ///< how many may stay pending

  Clock,   ///< ; the time
  Trap,    ///< condition
  Return,  ///< The source says `return` here.
  Exit,
  Unknown,  ///< Ends the run. `name` says what it is.
};

enum ShuffleMode : std::uint8_t { kUp, kDown, kButterfly, kIndexed };

// The flags of an effect.
inline constexpr unsigned kAtomic = 1U << 0U;
inline constexpr unsigned kVolatile = 1U << 1U;
inline constexpr unsigned kAcquires = 1U << 2U;
inline constexpr unsigned kReleases = 1U << 3U;
inline constexpr unsigned kWrites =
    1U << 4U;  ///< Of a `Touch`. A `TensorCopy` with it writes shared memory.
inline constexpr unsigned kOnlyArrives = 1U << 5U;  ///< At a barrier, without waiting.
inline constexpr unsigned kAligned =
    1U << 6U;  ///< All threads of the block have to reach this barrier.
inline constexpr unsigned kDrops = 1U << 7U;     ///< An arrival that later phases no longer expect.
inline constexpr unsigned kByParity = 1U << 8U;  ///< A wait names its phase by parity.
inline constexpr unsigned kKeepsPending = 1U
                                          << 9U;  ///< An arrival that has first added to the count.
inline constexpr unsigned kOnlyReads = 1U
                                       << 10U;   ///< A wait for copies to have read their sources.
inline constexpr unsigned kAdds = 1U << 11U;     ///< An atomic that may draw a ticket.
inline constexpr unsigned kInPairs = 1U << 12U;  ///< The operation spans two blocks.
inline constexpr unsigned kOnlyShared = 1U << 13U;  ///< The state spaces of a proxy fence.
inline constexpr unsigned kOnlyGlobal = 1U << 14U;
inline constexpr unsigned kNonCoherent = 1U << 15U;  ///< A load through the read-only cache.

struct Effect {
  EffectKind kind = EffectKind::Unknown;
  Slots in;
  Slots out;
  unsigned flags = 0;
  Scope scope = Scope::Device;
  std::uint32_t size = 0;  ///< Of an access, or of a row of a product's operand, in bytes.
  std::uint32_t alignment = 1;
  llvm::SmallVector<Part, 1> parts;
  Operation operation;
  ShuffleMode shuffle = kIndexed;
  Queue queue = Queue::Copy;
  std::string name;
  std::uint32_t site = 0;

  bool has(unsigned wanted) const { return (flags & wanted) != 0; }
};

}  // namespace crl::executor
