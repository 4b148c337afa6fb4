#pragma once

#include "model/kernel_model.h"

namespace crl {

/// When asynchronous copies have landed, going by their commits and waits.
class CopyGroups {
 public:
  /// One run of an event. `counter` is that of its loop at `level()`, if it is in one.
  struct Moment {
    const Event& event;
    Term counter;
  };

  explicit CopyGroups(const KernelModel& model);

  /// Whether a wait has completed `copy` by `barrier`, where the order of the statements tells.
  /// They are in the same iteration of `depth` loops; `wraps` says that a back edge lies between.
  std::optional<bool> hasEvidentlyLanded(const Access& copy, const Event& barrier,
                                         std::size_t depth, bool wraps) const;

  /// The depth of the loops around the pipeline.
  std::size_t level() const { return level_; }
  /// The condition that a wait has completed `copy` by `barrier`, both in one run of the pipeline.
  /// It is in the ids of the model's own thread. Null unless the commits and waits are in loops of
  /// one depth, under guards that at most cut off their first or last iterations.
  Term hasLanded(Moment copy, Moment barrier) const;

 private:
  /// The iterations of its loop in which a commit or a wait is made, if `isMade` holds.
  struct Window {
    const Sync* sync;
    Term isMade;
    Term first;
    Term end;  ///< Null where the guard sets none.
  };

  /// The number of commits and waits before an event, its guard and its innermost loop.
  using EventKind = std::tuple<std::ptrdiff_t, Term, int>;

  std::optional<bool> landsInOrder(const Access& copy, const Event& barrier, std::size_t depth,
                                   bool wraps) const;
  std::optional<Window> windowOf(const Sync& sync, const Event& copy) const;
  Term iterationsBefore(const Window& window, Moment moment) const;
  Term countBefore(SyncKind kind, llvm::ArrayRef<Window> windows, Moment moment) const;

  const KernelModel& model_;
  std::vector<const Sync*> syncs_;  ///< Commits and waits.
  bool hasOneStage_ = false;        ///< Each group is awaited before the next is committed.
  std::size_t level_ = 0;
  mutable llvm::DenseMap<std::tuple<EventKind, EventKind, std::size_t>, std::optional<bool>>
      evident_;
};

}  // namespace crl
