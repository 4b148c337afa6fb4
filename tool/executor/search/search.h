#pragma once

#include <deque>
#include <random>

#include "executor/search/coverage.h"
#include "executor/search/launch_space.h"

namespace crl::executor {

inline constexpr const char* kVagueValues =
    "whether it races depends on values that the executor does not compute";

struct Trial {
  LaunchChoice choice;
  Sample sample;
  RunOutcome outcome;
  /// It has run to its end, or so far that the rest only repeats it.
  bool isWhole = false;

  bool isValid() const { return outcome.ending != RunOutcome::kInvalid; }
};

/// What the runs are for.
struct Goals {
  std::vector<bool> sites;     ///< Those that should be reached.
  bool needsTwoBlocks = true;  ///< A store in question may go to global memory.
};

/// The numbers of the launch that a search starts from. Those of the same launch elsewhere are
/// equal.
std::vector<std::uint64_t> usualLaunchIn(const LaunchSpace& space);

/// Chooses the launches to run, by what earlier runs have shown, as a coverage-guided fuzzer does.
class Search {
 public:
  Search(const Program& program, const LaunchSpace& space, const Goals& goals)
      : program_(program), space_(space), goals_(goals), coverage_(program) {}

  void explore();
  /// Runs a launch like `trial` in which all of `taint` has other values, and no two the same.
  const Trial* scatter(const Trial& trial, Taint taint, bool isDescending);
  /// Runs a launch like `trial` in which no loaded index is large enough to leave a row.
  const Trial* keepToRows(const Trial& trial);

  const std::deque<Trial>& trials() const { return trials_; }
  /// The arguments that only multiply or shift global addresses.
  Taint strides() const { return strides_; }
  /// Whether code that runs only once all blocks have drawn a ticket may have been left out.
  bool lacksLastBlock() const;
  using Doubts = std::map<std::uint32_t, const char*>;
  /// The sites that have run, but not in a way that would have shown their races.
  Doubts blindSpots() const;
  std::int64_t work() const { return work_; }

 private:
  const Trial* run(const LaunchChoice& choice, std::int64_t workLimit);
  LaunchChoice withWholeGrid(const Trial& trial);
  /// Runs a variant of `start`, or of the launch to go on from. Returns whether that run is whole.
  bool tryOut(const LaunchChoice& choice, const Trial* start = nullptr);
  const Trial* finish(const Trial& cut);
  void shortenFirstLaunch();
  void renewBudget();
  std::int64_t workLimitNear(const Trial& trial) const;
  bool mayGoOn() const;
  bool awaitsLastBlock() const;
  /// How many clusters of the present launch cost that much.
  std::int64_t clustersFor(std::int64_t work) const;
  /// Returns false if nothing in `taint` can be chosen.
  bool mutate(LaunchChoice& choice, Taint taint, llvm::ArrayRef<std::int64_t> hints = {});
  /// Makes the sizes in `taint` just enough for two blocks. Returns whether any has changed.
  bool shrink(LaunchChoice& choice, Taint taint) const;
  bool halveBlock(LaunchChoice& choice, Taint blame) const;
  bool has(EffectKind kind) const;
  bool shorten(LaunchChoice& choice, Taint bounds) const;
  void fillTiles();
  void findFirstLaunch();
  void widenStrides();
  /// Returns whether the run has covered something new. It may then become the one to go on from.
  bool advanceTo(const LaunchChoice& choice, const Trial& start);
  void applyMove(LaunchChoice& choice, Taint taint, int attempt) const;
  bool followConstant(llvm::ArrayRef<Frontier> frontiers);
  void reachSites();
  void overflowCounter();
  /// Null if no whole run has come to one of those branches.
  const Trial* trialThatComesTo(llvm::ArrayRef<std::uint32_t> branches) const;
  void lengthenLoop(std::size_t loop, const Trial& start, std::uint32_t trips);
  void shareAmongFewerBlocks(const Trial& start);
  void lengthenLoops();
  void growGrid();
  void clearFlags();
  void enlargeBlock();
  void vary();
  /// The copies of pipelines that no run has had refill a stage, with what bounds their loops.
  std::map<std::uint32_t, Taint> stagesUsedOnce() const;
  void refillStages();
  void blankTiles();
  /// One whose blocks have each waited only for themselves. Null if any run has had two meet.
  const Trial* trialWithLoneBlocks() const;
  void pairBlocks();
  void exhaustWaits();
  void doubtTwoLayouts(const Trial& trial, Doubts& doubts) const;
  void pursueRaces();
  bool meetsAllFacts(const LaunchChoice& choice);
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  const Program& program_;
  const LaunchSpace& space_;
  const Goals& goals_;
  BranchCoverage coverage_;
  std::deque<Trial> trials_;
  std::map<std::vector<std::uint64_t>, const Trial*> byLaunch_;
  std::set<std::pair<Taint, std::int64_t>> followed_;
  std::set<std::pair<const Trial*, Taint>> lengthened_;  ///< With the bound of the loop.
  const Trial* base_ = nullptr;
  bool isLastNew_ = false;        ///< The last run has covered something new,
  bool isLastAtNewSite_ = false;  ///< or even one of the goals.
  Taint strides_ = 0;
  Taint bounds_ = 0;
  Taint offsets_ = 0;
  std::int64_t work_ = 0;
  std::int64_t scale_ = 1;   ///< Of the budgets.
  std::int64_t budget_ = 0;  ///< No search for further coverage starts past this much work.
  int attempts_ = 0;
  int finishes_ = 0;
  std::mt19937_64 random_;
};

}  // namespace crl::executor
