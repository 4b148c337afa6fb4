#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "model/assumption.h"
#include "model/events.h"
#include "model/gpu.h"
#include "model/location.h"

namespace crl {

using Axes = std::array<Term, 3>;

enum class Space : std::uint8_t { Local, Shared, Global };

/// What the code shows of an object's contents when a launch starts.
enum class Start : std::uint8_t {
  NotShown,
  Given,     ///< By `Object::contents`, whose gaps are not shown.
  Filled,    ///< The host has stored values there that were not followed.
  Leftover,  ///< An earlier launch of this kernel had it, and nothing has cleared it since.
};

struct Object {
  std::string name;
  Space space = Space::Global;
  std::int64_t elementSize = 0;              ///< 0 for a variable that is no array.
  llvm::SmallVector<std::int64_t, 2> inner;  ///< The extents of all dimensions but the first.
  bool assumedDistinct = false;              ///< Reached through a pointer of unknown origin.
  Start start = Start::NotShown;
  Value contents;
  std::int64_t size = 0;  ///< The declared bytes of a shared array; else 0.
  /// If other blocks reach this shared object, the reason why no store to it can be proved.
  std::string remoteUse;
  bool hasNoDuplicates = false;  ///< The user states that of its entries.
};

/// A place in the source, together with the calls that lead there from the kernel.
struct Site {
  Location location;
  std::vector<Location> via;
  std::string text;         ///< The accessed expression, or the barrier's call.
  Assumptions assumptions;  ///< Of a store: those on it, or on an access that it may meet.
  /// How many of the last calls of `via` lead to small helpers, which only access what they are
  /// given; and how many of those take no index either.
  std::size_t accessorCalls = 0;
  std::size_t indexFreeCalls = 0;
};

struct Loop {
  Term counter;
  Term continues;  ///< Holds for each iteration that runs to its end.
};

/// What an assumption adds to the facts. It is never among them, so it cannot rule one out.
struct Assumed {
  Assumption name;
  Term condition;
};

/// A fact that an assertion or the project file states.
struct StatedFact {
  Term condition;  ///< It is among the model's facts, unless it is false.
  Location location;
  std::string text;
};

struct NamedTerm {
  std::string name;
  Term term;
};

/// One launch of one kernel, as a single symbolic thread runs it.
struct KernelModel {
  std::unique_ptr<TermPool> pool = std::make_unique<TermPool>();
  std::string name;
  std::string instance;  ///< The name with its template arguments, if it has any.

  Axes threadIdx;
  Axes blockIdx;
  Axes blockDim;
  Axes gridDim;
  std::array<bool, 3> blockDimSet{};  ///< By a visible launch, or by the user.
  std::array<bool, 3> gridDimSet{};
  std::array<bool, 3>
      blockDimFromCall{};  ///< The host asks a function for it, such as the runtime.
  std::array<bool, 3> threadAxisUsed{};
  std::array<bool, 3> blockAxisUsed{};
  std::int64_t mostThreads = kLargestBlock;
  bool hasLaunchBounds = false;  ///< They give `mostThreads`.
  bool usesShuffles = false;
  /// Where the kernel takes `threadIdx.x` only as the lane of its shuffles, how many there are.
  std::int64_t laneCount = 0;
  std::vector<NamedTerm> arguments;
  Terms facts;  ///< What the code or its user shows of the arguments and the shape.
  std::vector<StatedFact> stated;
  std::vector<Assumed> assumed;
  Terms maskedSizes;  ///< Each `n` for which `x & (n - 1)` was taken as `x % n`.
  std::optional<Location> launch;
  bool isShapeOverruled = false;  ///< The user states another shape than `launch` has.
  /// Offsets that have to be multiples of a number, for any access at all to be aligned.
  std::vector<std::pair<Term, std::int64_t>> alignedOffsets;

  std::vector<Object> objects;
  std::vector<Site> sites;
  std::vector<Loop> loops;
  std::vector<Access> accesses;
  std::vector<Sync> syncs;
  std::vector<StatementStart> statements;  ///< Each comes after those within it.

  Assumptions assumptions;  ///< Those that building the model took, for all of its stores.
  std::string gap;          ///< What could not be followed, if anything.
  bool unreliable = false;  ///< The gap voids every verdict.

  /// The facts, and what is assumed beside them.
  Term premises() const;
  /// The thread's rank in its block.
  Term linearThread() const;
  Term threadsPerBlock() const;
  Term blocksPerGrid() const;
};

}  // namespace crl
