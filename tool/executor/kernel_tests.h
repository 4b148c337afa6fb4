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

#include <set>

#include "executor/search/launch_space.h"
#include "frontend/source/parsed_unit.h"

namespace crl::executor {

/// The runs of one kernel, over all of its instances and launches, which share a budget.
class KernelTests {
 public:
  /// With `audits`, proved stores are run too.
  KernelTests(const ParsedUnit& unit, bool audits)
      : unit_(unit), audits_(audits), layouts_(unit.context) {}
  ~KernelTests();

  /// Whether a launch with this report from the prover should be run.
  bool isWorthRunning(const KernelReport& report) const;
  /// Adds the findings of its runs to `report`. `model` holds the prover's assumptions.
  void run(const clang::FunctionDecl& instance, const ShownLaunch& shown, const KernelModel& model,
           KernelReport& report);
  /// The template's arguments are guesses, so a race counts only if all guesses have it. Returns
  /// whether it could be run.
  bool runGuess(const clang::FunctionDecl& instance, const ShownLaunch& shown,
                const KernelModel& model, const KernelReport& report);
  /// A store that races in any launch is not tested, even if that launch is only in doubt.
  void noteRaces(const KernelReport& report);
  /// No run can clear a store that is in doubt because of a launch that is not known.
  void exclude(const StoreReport& store) { doubts_[{store.location, store.via}] = ""; }
  /// Marks what has run clean in the report on all launches so far.
  void conclude(KernelReport& report);

 private:
  using Key = std::pair<Location, std::vector<Location>>;
  struct Result {
    std::set<Key> reached;
    std::map<Key, std::string> doubts;
    std::vector<std::pair<StoreReport, Finding>> races;
    std::optional<Finding> divergence;
    std::string failure;
    std::vector<std::string> runs;
  };

  bool isOpen(const StoreReport& store) const;
  Result test(const clang::FunctionDecl& instance, const ShownLaunch& shown,
              const KernelModel& model, const KernelReport& report);
  void keep(const Result& result, const KernelReport& report);
  void addRaces(std::vector<std::pair<StoreReport, Finding>> races, KernelReport& report);

  const ParsedUnit& unit_;
  bool audits_;
  Layouts layouts_;
  std::int64_t work_ = 0;
  const clang::FunctionDecl* emitted_ = nullptr;
  std::set<Location> marked_;
  std::unique_ptr<DeviceCode> code_;

  std::map<std::vector<std::uint64_t>, Result> results_;  ///< Of that code, by usual launch.

  std::set<Key> reached_;
  std::set<Key> raced_;  ///< In an earlier launch. The prover does not look for that race again.
  bool diverges_ = false;
  std::map<Key, int> attempts_;
  std::map<Key, std::string> doubts_;    ///< These may race.
  std::map<Key, std::string> failures_;  ///< These were in a launch that could not be run.
  std::vector<std::string> runs_;
  std::vector<Result> guesses_;
  bool hasRunAll_ = true;
};

}  // namespace crl::executor
