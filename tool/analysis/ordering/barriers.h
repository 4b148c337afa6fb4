#pragma once

#include "analysis/ordering/copy_groups.h"
#include "analysis/query/thread_pair.h"
#include "model/conflict.h"

namespace crl {

/// One way for two accesses to lie in time with no barrier between them.
struct Interleaving {
  LoopIds shared;  ///< Both are in the same iteration of these loops.
  Term condition;  ///< On the two threads' ids and counters.
  bool acrossIterations = false;
  MissingHalf missingHalf = MissingHalf::None;
  Assumptions assumptions;  ///< Those that `condition` rests on.
};

/// Which barriers lie between an access of the pair's first thread and one of its second.
class Barriers {
 public:
  explicit Barriers(ThreadPair& pair);

  /// Empty if barriers always order the two.
  llvm::SmallVector<Interleaving, 2> interleavings(const Access& first, const Access& second);

 private:
  class Gap;

  /// The nearest barriers of the block that are passed whenever an access is made, in its own
  /// iterations.
  struct SureBarriers {
    const Sync* before = nullptr;
    const Sync* after = nullptr;
  };
  SureBarriers sureBarriersOf(const Access& access);
  /// The iteration after this one runs to its end.
  Term nextCompletes(int loop);

  ThreadPair& pair_;
  std::vector<const Sync*> barriers_;  ///< Those that can order the pair, in program order.
  CopyGroups copyGroups_;
  /// Barriers that some iterations skip. For the others, the named instances stand for all.
  llvm::DenseSet<const Sync*> sporadic_;
  llvm::DenseMap<int, Term> nextCompletes_;
  std::vector<bool> loopHasBarrier_;
  Term perhaps_;
  Term lacksProxyFence_;
  Term passedInSomeIteration_;
  llvm::DenseMap<std::pair<int, Term>, SureBarriers> sureBarriers_;  ///< By position and guard.
  llvm::DenseMap<std::tuple<const Sync*, int, std::size_t, std::size_t, int>, Term> instances_;
};

}  // namespace crl
