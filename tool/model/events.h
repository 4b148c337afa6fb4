#pragma once

#include <string>

#include "model/logic.h"
#include "model/value.h"

// What one symbolic thread does: its accesses, and its synchronisation with other threads.

namespace crl {

using LoopIds = llvm::SmallVector<int, 4>;  ///< Outermost first.

enum class Scope : std::uint8_t { Thread, Warp, Block, Cluster, Device, System };

/// Something that a thread does, once for each iteration of its loops in which its guard holds.
struct Event {
  int site = -1;
  int position = 0;  ///< In program order, among the events of all kinds.
  Term guard;
  LoopIds loops;
};

/// The number of loops that are around both.
std::size_t commonDepth(const Event& a, const Event& b);

enum class AtomicOp : std::uint8_t {
  None,
  Load,
  Store,
  Add,
  Increment,  ///< Adds 1, but goes back to 0 from its comparand.
  Exchange,
  CompareExchange,
  And,
  Or,
  Max,
  Other
};

/// How a store reaches memory.
enum class Shape : std::uint8_t { Scalar, Vector, Aggregate, BitField };

/// What ends an access. Until then an asynchronous one is a thread of its own.
enum class Completion : std::uint8_t {
  Immediate,
  CopyGroup,  ///< A commit, and then a wait for its group.
  Phase,      ///< The end of the present phase of `Access::barrier`.
  Unknown,    ///< Perhaps any later synchronisation that is not a plain barrier.
};

/// A barrier in memory, or one of the block's named barriers.
struct BarrierId {
  static constexpr int kNamed = -1;
  int object = kNamed;
  Term offset;  ///< For a named barrier, its number. Null for no barrier.

  bool operator==(const BarrierId&) const = default;
};

struct Access : Event {
  int object = -1;
  Terms selectors;  ///< Which pointer of a table leads to the object, or which row of a surface.
  Term offset;
  std::int64_t width = 0;
  std::int64_t alignment = 1;
  Interval bits;  ///< Those of a bit-field, within its unit.
  Term inBounds;  ///< Its subscripts lie inside their declared extents.
  bool reads = false;
  bool writes = false;
  bool isVolatile = false;
  /// A read through `__ldg` or a surface, which may miss any store of the same launch.
  bool isNonCoherent = false;
  Completion completion = Completion::Immediate;
  BarrierId barrier;
  Shape shape = Shape::Scalar;
  Value value;  ///< What is stored.
  Term result;  ///< What is read.
  Term isUsed;  ///< Where the thread goes on to use what it read. Null if it always may.
  bool namesArgument = false;  ///< What is stored is written with a parameter of the kernel.

  AtomicOp atomic = AtomicOp::None;
  Scope scope = Scope::Thread;
  bool acquires = false;
  bool releases = false;
  bool isRelaxedOnFailure = false;  ///< A compare-and-swap that acquires only if it succeeds.

  /// Loads of this object, as `Memory` terms, whose bits a store keeps as they are; that its value
  /// depends on; and that its guard depends on.
  Terms keptLoads;
  Terms valueLoads;
  Terms guardLoads;
  Terms shuffledLoads;  ///< Those that reach its value through a shuffle.

  bool isAtomic() const { return atomic != AtomicOp::None; }
  bool isAsync() const { return completion != Completion::Immediate; }
};

/// A quick test on ranges and strides. False only if no two threads' accesses can share a byte.
bool mayOverlap(const Access& a, const Access& b);

/// The start of a statement that makes accesses. A barrier could be written there.
struct StatementStart : Event {
  int end = 0;  ///< The position that follows the statement.
};

enum class SyncKind : std::uint8_t {
  Barrier,  ///< All threads of a fixed group arrive, and wait for each other.
  Init,     ///< `barrier` will expect `expected` arrivals in each phase.
  Arrive,   ///< Once, at `barrier`. At a named one, `expected` is the count of threads.
  Await,    ///< The end of the phase of `barrier` in which this thread last arrived.
  /// Code that is not modelled. Within `scope` it may signal if it `releases`, and wait if it
  /// `acquires`, also for asynchronous accesses. If it names a `barrier`, it may change its counts.
  Opaque,
  Fence,
  Exit,      ///< The thread leaves the kernel.
  Spin,      ///< The end of a loop that `condition` ends.
  Exchange,  ///< The thread hands the value `condition` to a shuffle, a count or a reduction.
  Commit,    ///< Closes a group of asynchronous copies.
  Wait,      ///< For all closed groups but the last `count`, which is negative if it is not known.
  WaitForOldest,
};

struct Sync : Event {
  SyncKind kind = SyncKind::Barrier;
  Scope scope = Scope::Block;
  std::int64_t count = 0;  ///< For a barrier of warp scope, the threads in a group.
  Term condition;          ///< For a barrier of warp scope, the mask of lanes.
  BarrierId barrier;
  Term expected;
  int arrivedAt = -1;    ///< For a barrier that is passed in two halves, the position of the first.
  bool acquires = true;  ///< A fence, or opaque code, may do only one of the two.
  bool releases = true;
  bool mayDiverge = false;  ///< Not all threads of the scope have to arrive.
  bool isTrap = false;      ///< An exit that ends the whole launch.
  std::string reason;       ///< What is opaque, as a phrase for users.

  int arrival() const { return arrivedAt >= 0 ? arrivedAt : position; }
};

}  // namespace crl
