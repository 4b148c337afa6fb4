#pragma once

#include <deque>
#include <random>

#include "executor/search/coverage.h"
#include "executor/search/launch_space.h"

namespace crl::executor {

struct Trial {
  Wish wish;
  Sample sample;
  Outcome outcome;
  /// It has run to its end, or so far that the rest only repeats it.
  bool isWhole = false;

  bool isValid() const { return outcome.ending != Outcome::kInvalid; }
};

/// Chooses the launches to run, by what earlier runs have shown, as a coverage-guided fuzzer does.
class Search {
 public:
  /// `wanted` tells the sites that should be reached.
  Search(const Program& program, const LaunchSpace& space, const std::vector<bool>& wanted)
      : program_(program), space_(space), wanted_(wanted), coverage_(program) {}

  /// The numbers of the launch that it starts from. Those of the same launch elsewhere are equal.
  std::vector<std::uint64_t> usualLaunch() const;
  void explore();
  /// Runs a launch like `trial` in which all of `taint` has other values, and no two the same.
  const Trial* scatter(const Trial& trial, Taint taint, bool isDescending);

  const std::deque<Trial>& trials() const { return trials_; }
  /// The arguments that only multiply or shift global addresses.
  Taint strides() const { return strides_; }
  /// Whether code that runs only once all blocks have drawn a ticket may have been left out.
  bool lacksLastBlock() const {
    return coverage_.awaitsTicket() && llvm::none_of(trials_, [](const Trial& trial) {
             return trial.isWhole && trial.sample.hasAllBlocks;
           });
  }
  std::int64_t work() const { return work_; }

 private:
  const Trial* run(const Wish& wish, std::int64_t workLimit);
  /// Makes a valid run the one to go on from, if it is whole.
  bool tryOut(const Wish& wish);
  bool mayGoOn() const;
  /// How many clusters of the present launch cost that much.
  std::int64_t clustersFor(std::int64_t work) const;
  void setSizes(Wish& wish, std::int64_t size) const;
  /// Returns false if nothing in `taint` can be chosen.
  bool mutate(Wish& wish, Taint taint, llvm::ArrayRef<std::int64_t> hints = {});
  bool halveBlock(Wish& wish, Taint blame) const;
  bool has(EffectKind kind) const;
  bool shorten(Wish& wish, Taint bounds) const;
  void fillTiles();
  void findFirstLaunch();
  void widenStrides();
  void reachSites();
  void lengthenLoops();
  void vary();
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  const Program& program_;
  const LaunchSpace& space_;
  const std::vector<bool>& wanted_;
  Coverage coverage_;
  std::deque<Trial> trials_;
  const Trial* base_ = nullptr;
  bool isLastNew_ = false;  ///< The last run has covered something new.
  Taint strides_ = 0;
  Taint bounds_ = 0;
  Taint offsets_ = 0;
  std::int64_t work_ = 0;
  std::int64_t scale_ = 1;  ///< Of the budgets.
  int attempts_ = 0;
  std::mt19937_64 random_;
};

}  // namespace crl::executor
