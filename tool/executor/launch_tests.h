#pragma once

#include <set>

#include "executor/search/launch_space.h"
#include "frontend/source/parsed_unit.h"

namespace crl::executor {

/// A store is known by its place, and by the calls that lead there.
using StoreKey = std::pair<Location, std::vector<Location>>;
inline StoreKey keyOf(const StoreReport& store) { return {store.location, store.via}; }

/// One launch of one instance, as the prover leaves it.
struct LoweredLaunch {
  const clang::FunctionDecl& instance;
  const ShownLaunch& shown;
  const KernelModel& model;  ///< With the assumptions on its shape and arguments.
};

struct SeenRace {
  StoreReport store;
  Finding finding;
  Assumptions mayBreak;      ///< Those that the run may not have kept to.
  bool isInLibrary = false;  ///< The store is made inside a call of a library's function.
  bool overruns = false;     ///< One of the two subscripts lies outside its array.
};

inline bool isAlarm(const SeenRace& race) { return race.finding.level != Level::Note; }

/// What the runs of one launch have shown.
struct LaunchResult {
  std::set<StoreKey> reached;
  std::map<StoreKey, std::string> doubts;  ///< These may race.
  std::vector<SeenRace> races;
  std::optional<Finding> divergence;
  std::string failure;  ///< Why no store counts as tested, if none does.
  std::vector<std::string> runs;
};

/// Compiles and runs launches, and says what they show of the stores in the prover's report.
class LaunchTests {
 public:
  LaunchTests(const ParsedUnit& unit, const Census& census)
      : unit_(unit), census_(census), layouts_(unit.context) {}

  /// Only the `open` ones among the stores of `report` are judged.
  LaunchResult test(const LoweredLaunch& launch, const KernelReport& report,
                    const std::set<StoreKey>& open);
  std::int64_t work() const { return work_; }
  const Functions& emitted() const { return emitted_; }
  /// Whether the last instance has bulk copies or asynchronous products.
  bool isPipeline() const { return code_ && code_->program.usesProxies; }

 private:
  void compile(const clang::FunctionDecl& instance, const KernelReport& report);

  const ParsedUnit& unit_;
  const Census& census_;
  Layouts layouts_;
  std::int64_t work_ = 0;
  Functions emitted_;

  // Of the last instance.
  const clang::FunctionDecl* instance_ = nullptr;
  std::set<Location> marked_;
  std::unique_ptr<DeviceCode> code_;
  /// By the usual launch, and the stores that were open.
  std::map<std::pair<std::vector<std::uint64_t>, std::set<StoreKey>>, LaunchResult> results_;
};

}  // namespace crl::executor
