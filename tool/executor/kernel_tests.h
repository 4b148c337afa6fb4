#pragma once

// The executor: the second engine. For the stores that the prover leaves undecided, it finds a race
// or marks them `tested`. It shares no reasoning with the prover, and takes from it only the facts
// and assumptions about a launch.
//
// It interprets the kernel's LLVM IR for every thread of a few blocks, with concrete ids, arguments
// and memory, under a vector-clock race detector (gpu/race_detector.h). Taint tracking tells which
// inputs decide a branch, and a coverage-guided search changes those to reach more stores
// (search/).
//
// A race that it reports has happened in a run. It can miss one that needs other arguments, other
// contents of memory, blocks that it has not run, or another order of locks and tickets. So a store
// that runs clean is `tested`, and never proved.

#include "executor/emit/guessed_instances.h"
#include "executor/launch_tests.h"
#include "model/conflict.h"

namespace crl::executor {

/// The runs of one kernel, over all of its instances and launches, which share a budget.
class KernelTests {
 public:
  /// With `audits`, proved stores are run too.
  KernelTests(const ParsedUnit& unit, const Census& census, bool audits)
      : canRun_(unit.sema != nullptr), audits_(audits), launches_(unit, census) {}

  bool hasBudget() const;
  /// Whether a launch with this report from the prover should be run.
  bool isWorthRunning(const KernelReport& report, const KernelModel* model = nullptr) const;
  /// Adds the findings of its runs to `report`, which holds the prover's `verdict`.
  void run(const LoweredLaunch& launch, const KernelVerdict& verdict, KernelReport& report);
  /// The template's arguments are guesses, so a race counts only if all guesses have it. With
  /// `hasGuessedSizes`, numbers are among them, or the shape is. Returns whether it could be run.
  bool runGuess(const LoweredLaunch& launch, bool hasGuessedSizes, const KernelReport& report);
  /// Whether another guess may tell a race from an accident, or reach another store.
  GuessNeed wantsGuess(const KernelReport& report) const;
  /// A store that races in any launch is not tested, even if that launch is only in doubt.
  void noteRaces(const KernelReport& report);
  /// No run can clear a store that is in doubt because of a launch that is not known.
  void exclude(const StoreReport& store) { stores_[keyOf(store)].isExcluded = true; }
  /// Marks what has run clean in the report on all launches so far.
  void conclude(KernelReport& report);
  /// The functions that were compiled for the runs.
  const Functions& emitted() const { return launches_.emitted(); }

 private:
  /// The place and the width of each access to shared memory. Instances that carve it up
  /// differently differ in these.
  using SharedLayout = std::set<std::pair<Location, std::int64_t>>;
  static SharedLayout layoutOf(const KernelModel& model);

  /// What the launches so far have shown of one store.
  struct Record {
    int attempts = 0;
    std::int64_t work = 0;  ///< Of those attempts.
    std::set<SharedLayout> layouts;
    bool isReached = false;
    bool isExcluded = false;
    std::optional<Level> race;  ///< The worst that either engine has found.
    std::string doubt;          ///< Why it may race.
    std::string failure;        ///< Why one of its launches could not be run.
  };

  const Record& recordOf(const StoreReport& store) const;
  bool isOpen(const StoreReport& store) const;
  std::set<StoreKey> openStoresOf(const KernelReport& report) const;
  void keep(const LaunchResult& result, const std::set<StoreKey>& open);
  /// `used` are the assumptions of the proof.
  void dispute(const SeenRace& race, const Assumptions& used, StoreReport& proved,
               KernelReport& report);
  void settleGuesses(KernelReport& report);
  void doubtCallsOfFaults(const KernelReport& report);
  void settle(StoreReport& store) const;

  bool canRun_;
  bool audits_;
  LaunchTests launches_;
  std::map<StoreKey, Record> stores_;
  std::optional<std::set<Location>> barriers_;  ///< Those that every launch that was run has.
  std::vector<std::string> runs_;
  std::vector<LaunchResult> guesses_;
  std::int64_t fruitfulWork_ = 0;  ///< Of the launches that have reached a new store.
  bool hasRunAll_ = true;
  bool hasGuessedSizes_ = false;
};

}  // namespace crl::executor
