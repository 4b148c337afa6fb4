#pragma once

// Happens-before between two symbolic threads: the condition under which nothing orders two of
// their accesses. The race query solves it. Where it has no solution, a chain of signals and waits
// must order the two. Where it has an exact one, none can. Where it rests on an approximation, the
// store is undecided.
//
// The order is that of PTX's memory consistency model: program order, barriers, and a release that
// an acquire observes within its scope. Each way to synchronise is read as a signal and a wait, and
// two accesses are unordered if either thread can reach its own while the other is held at its own.
//
// | Object            | Signal              | Wait                          | In          |
// |-------------------|---------------------|-------------------------------|-------------|
// | barrier           | arrival             | the end of that phase         | barriers    |
// | copy group        | the copy's end      | a wait that covers its commit | copy_groups |
// | flag, counter     | a released write    | an acquired test of a value   | signals     |
// | lock, turn        | the holder's write  | a won swap, or one's own turn | exclusion   |
// | code not modelled | perhaps             | perhaps                       | opaque_code |
//
// It misses deadlocks. It takes an exact solution to be a real schedule without checking that the
// kernel's waits can all end, so a kernel that always hangs may still get a finding or a proof.

#include <memory>

#include "analysis/ordering/barriers.h"
#include "analysis/ordering/opaque_code.h"
#include "analysis/ordering/signals.h"

namespace crl {

class HappensBefore {
 public:
  HappensBefore(const KernelModel& model, Solver& solver, Pairing pairing);

  /// The ways in which the first thread's access and the second's can be unordered.
  llvm::SmallVector<Interleaving, 2> interleavings(const Access& first, const Access& second);
  /// What holds of the results of the atomics in `query`. Adds what that assumes to `used`.
  Term ofAtomicResults(Term query, Assumptions& used);

  ThreadPair pair;

 private:
  /// What the signals and waits around an access depend on.
  using Context = std::tuple<int, Term, LoopIds, int, Completion, bool>;
  struct ReleaseAcquire {
    Term unordered;
    MissingHalf missingHalf = MissingHalf::None;
    Assumptions assumptions;
  };

  Context contextOf(const Access& access) const;
  ReleaseAcquire chainBetween(const Access& first, const Access& second, Substitution& ofSecond);

  Barriers barriers_;
  Timeline timeline_;
  Words words_;
  Waits waits_;
  Counters counters_;
  Exclusion exclusion_;
  Signals signals_;
  OpaqueCode opaque_;
  std::vector<int> landmarks_;  ///< The positions of all syncs and atomics.
  llvm::DenseSet<const Symbol*>
      tickets_;  ///< Results that decide where or whether a signal is sent.
  bool mayHandOver_ = false;
  std::size_t work_ = 0;
  std::map<std::tuple<Context, Context, LoopIds>, ReleaseAcquire> chains_;
};

}  // namespace crl
