// How the search finds a launch to start from: one that ends, and that the kernel does not reject.

#include "executor/search/heuristics.h"

namespace crl::executor {
namespace {

/// A size that only spaces out addresses is a random multiple of a unit that keeps any access
/// aligned, and so large that the rows which it parts do not reach each other.
constexpr std::int64_t kStrideUnit = 256;
constexpr std::int64_t kShortestStride = 512;
constexpr std::int64_t kStrideChoices = 4096;

/// A walk along links that memory holds ends at -1. Returns whether the contents have changed.
bool endLists(LaunchChoice& choice, Taint bounds) {
  if ((bounds & kData) == 0 || choice.contents.scale < 0) return false;
  choice.contents = {MemoryFill::kEqual, -1};
  return true;
}

}  // namespace

bool Search::halveBlock(LaunchChoice& choice, Taint blame) const {
  std::int64_t threads = 1;
  std::int64_t* longest = nullptr;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind != Input::kBlockExtent) continue;
    threads *= value;
    if ((input.bits & blame) != 0 && (longest == nullptr || value > *longest)) longest = &value;
  }
  if (longest == nullptr || *longest == 1 || threads <= kWarpSize) return false;
  *longest /= 2;
  return true;
}

bool Search::shorten(LaunchChoice& choice, Taint bounds) const {
  bool isShorter = false;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    const std::int64_t least = input.kind == Input::kLargeConstant ? kUsualSize : 2;
    const bool isSize = input.kind == Input::kSize || input.kind == Input::kLargeConstant;
    if (!isSize || (input.bits & bounds) == 0 || value <= least) continue;
    value = std::max<std::int64_t>(llvm::bit_floor<std::uint64_t>(value) /
                                       (value >= kUsualSize * kUsualSize ? kUsualSize : kGrowth),
                                   least);
    isShorter = true;
  }
  if ((bounds & kData) == 0 || choice.contents.scale <= 1) return isShorter;
  // Each step costs a run that is too long, and data bounds many loops in name only.
  choice.contents.scale =
      isShorter ? std::max<std::int64_t>(choice.contents.scale / kGrowth, 1) : 1;
  return true;
}

/// Rows overlap where a size is less than one tile of a kernel that takes whole tiles for granted.
void Search::fillTiles() {
  const auto overlapsOf = [&](const Trial& trial) {
    Taint sizes = 0;
    for (const Race& race : trial.outcome.races) {
      if (race.earlier.writes && race.later.writes)
        sizes |= race.earlier.addressTaint | race.later.addressTaint;
    }
    return sizes & kArguments & ~space_.constantBits() & ~trial.choice.widened;
  };
  const Taint sizes = overlapsOf(*base_);
  LaunchChoice choice = base_->choice;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind == Input::kSize && (input.bits & sizes) != 0 && (input.bits & bounds_) == 0)
      value = kLargestBlock;
  }
  if (choice.inputs == base_->choice.inputs || !tryOut(choice) || overlapsOf(trials_.back()) != 0)
    return;
  base_ = &trials_.back();
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (value == kLargestBlock && input.kind == Input::kSize) choice.widened |= input.bits & sizes;
  }
  strides_ = trials_.back().choice.widened = choice.widened;
}

void Search::findFirstLaunch() {
  const bool guessesCluster = !space_.cluster() && program_.usesClusters;
  LaunchChoice choice{.contents = kUsualContents,
                      .cluster = space_.cluster().value_or(Dim3{guessesCluster ? 2 : 1, 1, 1}),
                      .clusters = goals_.needsTwoBlocks ? kFirstClusters : 1,
                      .needsNeighbours = goals_.needsTwoBlocks};
  setSizes(choice, space_, kUsualSize);
  llvm::ArrayRef<std::int64_t> others = kOtherSizes;
  std::int64_t workLimit = limits::kWorkPerTrial * scale_;
  // The blocks of a cluster run together or not at all, so a large one runs alone.
  if (Dimensions{choice.cluster}.count() > kFirstClusters) choice.clusters = 1;
  const auto resize = [&](llvm::ArrayRef<std::int64_t>& sizes) {
    if (sizes.empty()) return false;
    setSizes(choice, space_, sizes.consume_front());
    return true;
  };
  while (attempts_ < kAttemptsAtValidLaunch) {
    const Trial* trial = run(choice, workLimit);
    if (trial == nullptr) {
      if (!resize(others)) return;
      continue;
    }
    const RunOutcome& outcome = trial->outcome;
    if (trial->isWhole) {
      base_ = trial;
      return;
    }
    if (outcome.ending == RunOutcome::kTooLong) {
      if (shorten(choice, coverage_.longLoops(outcome))) continue;
      const Taint unfinished = coverage_.unfinishedLoops(outcome);
      if (!shorten(choice, unfinished) && !endLists(choice, unfinished) &&
          std::exchange(workLimit, limits::kWorkPerRun) == limits::kWorkPerRun)
        return;
    } else if (outcome.ending == RunOutcome::kInvalid) {
      if (outcome.neededClusterSize != 0 && guessesCluster) {
        choice.cluster[0] = llvm::PowerOf2Ceil(outcome.neededClusterSize);
      } else if (halveBlock(choice, outcome.blame)) {
        continue;
      } else if ((attempts_ % 3 == 0 || !mutate(choice, outcome.blame & ~kPointer)) &&
                 !resize(others) && attempts_ % 3 != 0) {
        return;
      }
    } else if (waitsForBlocks(*trial)) {
      choice = withWholeGrid(*trial);
    } else if (outcome.ending == RunOutcome::kStuck &&
               shrink(choice, outcome.blame & ~space_.constantBits())) {
      // An argument may say how many blocks have to arrive.
      continue;
    } else if (outcome.ending == RunOutcome::kStuck && guessesCluster && choice.cluster[0] == 2) {
      choice.cluster[0] = 1;
    } else if (outcome.ending == RunOutcome::kStuck && !choice.isReversed) {
      choice.isReversed = true;
    } else {
      return;
    }
  }
}

/// The layout assumption lets a stride be as large as it needs to be.
void Search::widenStrides() {
  LaunchChoice choice = base_->choice;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind != Input::kSize || input.isFlag || (input.bits & offsets_) == 0 ||
        (input.bits & (bounds_ | space_.gridBits() | base_->choice.widened)) != 0)
      continue;
    // At random, so that no small multiples of two are close.
    value = static_cast<std::int64_t>(kShortestStride + below(kStrideChoices)) * kStrideUnit;
    choice.widened |= input.bits;
  }
  if (choice.widened == base_->choice.widened) return;
  // The host may compute a stride from the extents, and then it stays as it is.
  const std::optional<Sample> sample = space_.sample(choice);
  if (!sample || (!sample->meetsAllFacts && base_->sample.meetsAllFacts) || !tryOut(choice)) return;
  base_ = &trials_.back();
  strides_ = choice.widened;
}

/// Every variant of a run that was cut short would cost as much.
void Search::shortenFirstLaunch() {
  const Trial& cut = *base_;
  LaunchChoice choice = cut.choice;
  // A ring of stages needs its long loop.
  if (cut.outcome.ending != RunOutcome::kTooLong || scale_ != 1 ||
      !shorten(choice, coverage_.longLoops(cut.outcome) & kArguments & ~space_.constantBits()) ||
      !tryOut(choice))
    return;
  const Trial& last = trials_.back();
  if (last.outcome.ending == RunOutcome::kComplete && doesAsMuch(last, cut) &&
      last.sample.meetsAllFacts >= cut.sample.meetsAllFacts)
    base_ = &last;
}

}  // namespace crl::executor
