#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <array>
#include <cstdint>
#include <vector>

// Vector clocks (Fidge; Mattern). After a barrier all of a block's threads know the same, so a
// thread keeps only what it knows of its own warp, and shares the rest.

namespace crl::executor {

/// A moment of one actor: a thread, or a barrier that counts its phases.
struct Epoch {
  std::uint32_t actor = 0;
  std::uint32_t time = 0;
};

struct Times;
using Snapshot = llvm::IntrusiveRefCntPtr<const Times>;

struct Times : llvm::RefCountedBase<Times> {
  std::vector<std::uint32_t> byActor;
  /// The last snapshot that was joined with this one, and the result: many threads ask the same.
  mutable std::uint64_t lastJoined = 0;
  mutable Snapshot lastResult;
  std::uint64_t serial = 0;

  std::uint32_t at(std::uint32_t actor) const {
    return actor < byActor.size() ? byActor[actor] : 0;
  }
};

/// All that happens before a thread's present step.
struct Clock {
  Snapshot base;
  std::uint32_t firstLane = 0;  ///< The actor of its warp's lane 0.
  std::array<std::uint32_t, 32> lanes{};

  bool knows(Epoch epoch) const {
    const std::uint32_t lane = epoch.actor - firstLane;
    return (lane < lanes.size() && lanes[lane] >= epoch.time) ||
           (base && base->at(epoch.actor) >= epoch.time);
  }
  /// The lanes of a warp share out its arrivals at the blocks of a cluster, so one vouches for all.
  /// Each epoch names its warp's first lane.
  bool knowsWarps(llvm::ArrayRef<Epoch> arrivals) const;
  void acquire(const Snapshot& released);
};

/// Gathers what threads release.
class Join {
 public:
  void add(Epoch epoch);
  void add(const Snapshot& snapshot);
  void add(const Clock& clock);
  bool knows(Epoch epoch) const {
    return epoch.actor < times_.size() && times_[epoch.actor] >= epoch.time;
  }
  const Snapshot& snapshot();

 private:
  std::vector<std::uint32_t> times_;
  std::uint64_t lastAdded_ = 0;
  Snapshot frozen_;
};

}  // namespace crl::executor
