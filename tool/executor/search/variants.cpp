// The variants of a launch that are run before a store is tested, and before a race counts.

#include "executor/search/heuristics.h"

namespace crl::executor {
namespace {

/// The first, the next along each axis, and the last.
constexpr std::int64_t kNeighbours = 5;
/// A row that is too long runs from one edge of the grid into the other.
constexpr std::int64_t kNeighboursAndCorners = 8;
/// The same to get a second block. Less, since each block may do more work as well.
constexpr std::int64_t kGrowthOfGrid = 4;
/// Settings of flags and modes that are tried, although no unreached access depends on them.
constexpr std::size_t kFlagsCleared = 4;
/// An argument that is compared with a larger number is a size.
constexpr std::int64_t kLargestMode = 15;
/// Of sorted contents, if the usual step leaves most of the kernel unreached.
constexpr std::int64_t kLongStep = 16;
/// Above the sizes that kernels usually step by.
constexpr std::int64_t kLargeBlock = 512;

/// Other contents may make the values differ.
bool storesSameValue(const Race& race) {
  return race.earlier.writes && race.later.writes && race.earlier.value == race.later.value;
}

bool branchesOnData(const Trial& trial) {
  return llvm::any_of(trial.outcome.branches,
                      [](const BranchProfile& branch) { return (branch.taint & kData) != 0; });
}

}  // namespace

bool Search::awaitsLastBlock() const {
  const auto countsBlocks = [&](const Effect& effect) {
    return effect.kind == EffectKind::Atomic && effect.out[0] != kSink &&
           !accessesSharedMemory(program_.sites[effect.site]);
  };
  if (llvm::none_of(program_.effects, countsBlocks)) return false;
  if (coverage_.awaitsTicket()) return true;
  // A lone block is its own last one, and has nobody to wait for.
  BranchCoverage ofGrids(program_);
  for (const Trial& trial : trials_) {
    if (trial.isWhole && trial.sample.plan.grid.count() > 1) ofGrids.add(trial.outcome);
  }
  return ofGrids.awaitsTicket();
}

bool Search::lacksLastBlock() const {
  return awaitsLastBlock() && llvm::none_of(trials_, [](const Trial& trial) {
           return trial.isWhole && trial.sample.hasAllBlocks;
         });
}

/// The usual sizes may fit in one block, which has no other to race with.
void Search::growGrid() {
  LaunchChoice choice = base_->choice;
  choice.inputs = base_->sample.inputs;
  Dimensions grid = base_->sample.plan.grid;
  const Dim3 before = grid.extents;
  LaunchChoice grown = choice;
  for (int step = 0; goals_.needsTwoBlocks && step < kGrowthSteps; ++step) {
    Taint single = 0;
    for (const auto [extent, taint] : llvm::zip(grid.extents, grid.taints))
      single |= extent == 1 ? taint : 0;
    if (single == 0) break;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      if (input.kind == Input::kSize && (input.bits & single & ~choice.widened) != 0 &&
          (input.bits & space_.blockBits()) == 0)
        value = std::max<std::int64_t>(value, 1) * kGrowthOfGrid;
    }
    work_ += limits::kWorkPerSample;
    const std::optional<Sample> sample = space_.sample(choice);
    if (!sample || (!sample->meetsAllFacts && base_->sample.meetsAllFacts)) break;
    if (llvm::count(sample->plan.grid.extents, 1) < llvm::count(grid.extents, 1)) grown = choice;
    grid = sample->plan.grid;
  }
  if (llvm::count(grid.extents, 1) < llvm::count(before, 1) && tryOut(grown) &&
      doesAsMuch(trials_.back(), *base_))
    base_ = &trials_.back();
}

/// The other side of a branch may hold no access, and yet skip a lock or a barrier, or choose
/// another address.
void Search::clearFlags() {
  const bool synchronises =
      has(EffectKind::Barrier) || has(EffectKind::WarpBarrier) || has(EffectKind::Fence);
  if (!synchronises && base_->outcome.work > limits::kWorkOnMoreBlocks) return;
  llvm::SmallSetVector<std::pair<Taint, std::int64_t>, 4> settings;
  const std::vector<Frontier> branches = coverage_.unflippedArguments();
  for (const Frontier& branch : branches) settings.insert({branch.taint, 0});
  for (const Frontier& branch : branches) {
    if (!branch.constants.empty() && branch.constants.back() <= kLargestMode)
      settings.insert({branch.taint, std::max<std::int64_t>(branch.constants.back(), 0)});
  }
  // Clang chooses between two numbers without a branch.
  for (const Input& input : space_.inputs()) {
    if (input.isFlag && (input.ownBit & (offsets_ | bounds_)) != 0 &&
        !llvm::is_contained(
            llvm::map_range(coverage_.branches(), std::mem_fn(&BranchProfile::taint)),
            input.ownBit))
      settings.insert({input.ownBit, 0});
  }
  for (const auto [flag, setting] : settings.getArrayRef().take_front(kFlagsCleared)) {
    LaunchChoice choice = base_->choice;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      if (input.kind == Input::kSize && (input.bits & flag & ~choice.widened) != 0) value = setting;
    }
    const std::optional<Sample> sample = space_.sample(choice);
    if (choice.inputs != base_->choice.inputs && sample && sample->meetsAllFacts) tryOut(choice);
  }
}

/// A kernel may take for granted a size that its launch does not keep to.
void Search::enlargeBlock() {
  const LaunchPlan& plan = base_->sample.plan;
  const std::int64_t factor = kLargeBlock / plan.block.count();
  if (plan.block.taints[0] == 0 || factor < 2 || base_->outcome.work > limits::kWorkOnMoreBlocks)
    return;
  LaunchChoice choice = base_->choice;
  choice.isRagged = true;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    const bool keepsGrid = input.kind == Input::kSize && (input.bits & space_.gridBits()) != 0;
    if (keepsGrid || (input.bits & plan.block.taints[0]) != 0) value *= factor;
  }
  const std::optional<Sample> sample = space_.sample(choice);
  if (sample && sample->meetsAllFacts && sample->plan.block.count() > plan.block.count())
    run(choice, limits::kWorkPerTrial);
}

void Search::vary() {
  const Trial& base = *base_;
  const bool isCostly = base.outcome.work > limits::kWorkPerTrial / 2;
  LaunchChoice choice = base.choice;
  if (!base.sample.hasAllBlocks) {
    const auto started = static_cast<std::int64_t>(base.sample.plan.clusters.size());
    const Dim3& grid = base.sample.plan.grid.extents;
    const std::int64_t neighbours =
        !goals_.needsTwoBlocks
            ? kFirstClusters
            : 2 + llvm::count_if(grid, [](std::int64_t extent) { return extent > 1; });
    choice.clusters =
        std::max(clustersFor(limits::kWorkOnMoreBlocks), isCostly ? started : neighbours);
  }
  choice.isReversed = !choice.isReversed;
  const LaunchPlan& plan = base.sample.plan;
  if (awaitsLastBlock() && plan.grid.count() * plan.block.count() <= limits::kThreads) {
    choice.clusters = limits::kThreads;
    run(choice, limits::kWorkPerRun);
  } else if (lacksLastBlock()) {
    tryOut(choice);
    if (!tryOut(withWholeGrid(base)) && trials_.back().outcome.ending == RunOutcome::kTooLong)
      finish(trials_.back());
  } else if (choice.clusters > base.choice.clusters || base.outcome.synchronisesByMemory) {
    tryOut(choice);
  }

  const bool hasRows = base.sample.plan.grid.count() > base.sample.plan.grid.extents[0];
  // Sizes that keep vectors aligned and rise, and then odd ones that fall.
  for (const auto& excesses : {std::array{8, 24, 40, 56}, std::array{61, 35, 19, 3}}) {
    choice = base.choice;
    choice.isRagged = true;
    choice.blockSeed = excesses[0] % 2 == 0 ? INT64_MAX : 0;
    choice.clusters = std::max(choice.clusters, !goals_.needsTwoBlocks ? kFirstClusters
                                                : hasRows              ? kNeighboursAndCorners
                                                                       : kNeighbours);
    std::size_t changed = 0;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      if (input.kind == Input::kSize && (input.bits & bounds_ & ~choice.widened) != 0 &&
          value >= kUsualSize)
        value += excesses[changed++ % excesses.size()];
    }
    if (changed != 0 && !isCostly) tryOut(choice);
  }

  if (((bounds_ | offsets_) & kData) == 0 && !branchesOnData(base) &&
      llvm::none_of(base.outcome.races, storesSameValue))
    return;
  for (const MemoryFill contents :
       {kUsualContents, MemoryFill{MemoryFill::kEqual, 2}, MemoryFill{MemoryFill::kSorted, 3}}) {
    if (contents.kind == base.choice.contents.kind) continue;
    choice = base.choice;
    choice.contents = contents;
    if (!tryOut(choice) || doesAsMuch(trials_.back(), base) || contents.kind == MemoryFill::kRandom)
      continue;
    // A length among the contents was too small for the kernel to do its work.
    choice.contents.scale =
        contents.kind == MemoryFill::kEqual ? base.choice.contents.scale : kLongStep;
    choice.contents.seed = kRisingContents.seed;
    tryOut(choice);
  }
}

/// A race that only scaled-down launches show is worth a long run of a real one.
void Search::pursueRaces() {
  const auto isReal = [](const Trial& trial) { return trial.sample.meetsAllFacts; };
  const auto races = [](const Trial& trial) {
    return trial.isValid() && !trial.choice.isRagged && !trial.outcome.races.empty();
  };
  if (llvm::none_of(trials_, races) ||
      llvm::any_of(trials_, [&](const Trial& trial) { return isReal(trial) && races(trial); }))
    return;
  const auto cut = llvm::find_if(trials_, [&](const Trial& trial) {
    return isReal(trial) && trial.outcome.ending == RunOutcome::kTooLong;
  });
  if (cut != trials_.end()) run(LaunchChoice(cut->choice), limits::kWorkPerRun);
}

bool Search::meetsAllFacts(const LaunchChoice& choice) {
  work_ += limits::kWorkPerSample;
  const std::optional<Sample> sample = space_.sample(choice);
  return sample && sample->meetsAllFacts;
}

const Trial* Search::keepToRows(const Trial& trial) {
  LaunchChoice choice = trial.choice;
  choice.contents = {MemoryFill::kRandom, 1, random_()};
  return run(choice, workLimitNear(trial));
}

const Trial* Search::scatter(const Trial& trial, Taint taint, bool isDescending) {
  LaunchChoice start = trial.choice;
  start.inputs = trial.sample.inputs;
  LaunchChoice choice = start;
  const auto count = static_cast<std::int64_t>(choice.inputs.size());
  std::int64_t rank = 0;
  for (auto [index, input, value] : llvm::enumerate(space_.inputs(), choice.inputs)) {
    if ((input.bits & taint) == 0 || input.kind == Input::kLargeConstant) continue;
    if (input.kind == Input::kBlockExtent) {
      // A kernel with a barrier is meant for more than one warp.
      const std::int64_t least = has(EffectKind::Barrier) ? 2 * kWarpSize : kWarpSize;
      value = trial.sample.plan.block.count() > least && value > 1 ? value / 2 : value * 2;
      continue;
    }
    const std::int64_t distinct = 1 + (isDescending ? (count - 1 - rank++) : rank++) % 8;
    value += distinct * (value < kWarpSize ? 1 : kWarpSize);
  }
  if (!meetsAllFacts(choice)) {
    // The facts pin some of them.
    for (auto [kept, wished] : llvm::zip(start.inputs, choice.inputs)) {
      const std::int64_t before = std::exchange(kept, wished);
      if (kept != before && !meetsAllFacts(start)) kept = before;
    }
    choice = start;
  }
  if (trial.sample.hasAllBlocks && trial.outcome.synchronisesByMemory)
    choice.clusters = std::max(choice.clusters, kNeighbours);
  if ((taint & kData) != 0) {
    const bool wasRandom = choice.contents.kind == MemoryFill::kRandom;
    // Contents that have grown to take a loop round have to stay as large.
    const std::int64_t excess =
        wasRandom ? std::max<std::int64_t>(choice.contents.scale - kUsualContents.scale, 0) : 0;
    choice.contents =
        wasRandom && isDescending
            ? MemoryFill{MemoryFill::kSorted, 5 + excess}
            : MemoryFill{MemoryFill::kRandom, kUsualContents.scale + 30 + excess, random_()};
  }
  return run(choice, std::clamp(trial.outcome.work * kWorkGrowth, workLimitNear(trial),
                                limits::kWorkPerRun));
}

}  // namespace crl::executor
