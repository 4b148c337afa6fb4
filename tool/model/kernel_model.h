#pragma once

#include <array>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/gpu.h"
#include "model/location.h"
#include "model/logic.h"
#include "model/value.h"

namespace crl {

using Axes = std::array<Term, 3>;
using LoopIds = llvm::SmallVector<int, 4>;  ///< Outermost first.

enum class Space : std::uint8_t { Local, Shared, Global };
enum class Scope : std::uint8_t { Thread, Warp, Block, Cluster, Device, System };

enum class Assumption : std::uint8_t {
  NoAlias,
  UnusedDimension,
  BlockSize,
  InBounds,
  Layout,
  SortedOffsets,
  UniqueTicket,
  MagicDivision,
  PowerOfTwoMask,
};
using Assumptions = std::set<Assumption>;
std::string_view nameOf(Assumption assumption);

struct Object {
  std::string name;
  Space space = Space::Global;
  std::int64_t elementSize = 0;              ///< 0 for a variable that is no array.
  llvm::SmallVector<std::int64_t, 2> inner;  ///< The extents of all dimensions but the first.
  bool assumedDistinct = false;              ///< Reached through a pointer of unknown origin.
};

/// A place in the source, together with the calls that lead there from the kernel.
struct Site {
  Location location;
  std::vector<Location> via;
  std::string text;  ///< The accessed expression, or the barrier's call.
};

struct Loop {
  Term counter;
  Term continues;  ///< Holds for each iteration that runs to its end.
};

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
  Exchange,
  CompareExchange,
  And,
  Or,
  Other
};

/// How a store reaches memory.
enum class Shape : std::uint8_t { Scalar, Vector, Aggregate, BitField };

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
  bool isAsync = false;  ///< Lands at any time up to a wait.
  Shape shape = Shape::Scalar;
  Value value;  ///< What is stored.
  Term result;  ///< What is read.

  AtomicOp atomic = AtomicOp::None;
  Scope scope = Scope::Thread;
  bool acquires = false;
  bool releases = false;

  /// Loads of this object, as `Memory` terms, whose bits a store keeps as they are; that its value
  /// depends on; and that its guard depends on.
  Terms keptLoads;
  Terms valueLoads;
  Terms guardLoads;

  bool isAtomic() const { return atomic != AtomicOp::None; }
};

/// A quick test on ranges and strides. False only if no two threads' accesses can share a byte.
bool mayOverlap(const Access& a, const Access& b);

enum class SyncKind : std::uint8_t {
  Barrier,
  Fence,
  Exit,    ///< The thread leaves the kernel.
  Spin,    ///< The end of a loop that `condition` ends.
  Commit,  ///< Closes a group of asynchronous copies.
  Wait,    ///< For all groups but the last `count`, which is negative if it is not known.
  WaitForOldest,
};

struct Sync : Event {
  SyncKind kind = SyncKind::Barrier;
  Scope scope = Scope::Block;
  std::int64_t count = 0;  ///< For a barrier of warp scope, the threads in a group.
  Term condition;          ///< For a barrier of warp scope, the mask of lanes.
  int onlyObject = -1;     ///< For a barrier inside a library, the one object that it orders.
  bool acquires = true;    ///< A fence may do only one of the two.
  bool releases = true;
  bool mayDiverge = false;  ///< Not all threads of the scope have to arrive.
};

struct NamedTerm {
  std::string name;
  Term term;
};

/// One launch of one kernel, as a single symbolic thread runs it.
struct KernelModel {
  std::unique_ptr<TermPool> pool = std::make_unique<TermPool>();
  Axes threadIdx;
  Axes blockIdx;
  Axes blockDim;
  Axes gridDim;
  std::array<bool, 3> blockDimSet{};  ///< By a visible launch, or by the user.
  std::array<bool, 3> gridDimSet{};
  std::array<bool, 3> threadAxisUsed{};
  std::array<bool, 3> blockAxisUsed{};
  std::int64_t mostThreads = kLargestBlock;
  std::vector<NamedTerm> arguments;
  Terms facts;        ///< About the arguments and the shape.
  Terms maskedSizes;  ///< Each `n` for which `x & (n - 1)` was taken as `x % n`.
  std::optional<Location> launch;
  /// Offsets that have to be multiples of a number, for any access at all to be aligned.
  std::vector<std::pair<Term, std::int64_t>> alignedOffsets;

  std::vector<Object> objects;
  std::vector<Site> sites;
  std::vector<Loop> loops;
  std::vector<Access> accesses;
  std::vector<Sync> syncs;

  Assumptions assumptions;  ///< Those that building the model took.
  std::string gap;          ///< What could not be followed, if anything.
  bool unreliable = false;  ///< The gap voids every verdict.

  /// The thread's rank in its block.
  Term linearThread() const;
  Term threadsPerBlock() const;
  Term blocksPerGrid() const;
};

}  // namespace crl
