#include "executor/search/search.h"

#include "executor/gpu/limits.h"
#include "executor/gpu/simulate.h"

namespace crl::executor {
namespace {

/// The first is a multiple of usual tiles. The others follow where the kernel rejects it.
constexpr std::int64_t kUsualSize = 64;
constexpr std::int64_t kOtherSizes[] = {256, 32, 1024, 4, 1};
/// Round numbers, which keep a launch sensible, and the edges of signs and flags.
constexpr std::int64_t kTelling[] = {0, 1, 1, 2, 2, 3, 4, 8, 16, 32, 128, 256, 512, 1024, 4096, -1};
/// Work does not divide evenly among most of these.
constexpr std::int64_t kGrids[] = {1, 2, 3, 5, 7, 13, 16, 132};
constexpr std::int64_t kUnevenGrid = 7;
/// All sizes behind a branch get each of these, before any is changed at random.
constexpr std::int64_t kExtremes[] = {1024, 1};
/// Small numbers, so that an index which is loaded from memory stays near the others.
constexpr Contents kUsualContents{Contents::kRandom, 63};
/// The fewest that can show a race between blocks.
constexpr std::int64_t kFirstClusters = 2;
/// The first, the next along each axis, and the last.
constexpr std::int64_t kNeighbours = 5;
/// A row that is too long runs from one edge of the grid into the other.
constexpr std::int64_t kNeighboursAndCorners = 8;
/// However cheap a kernel is, further blocks seldom show anything new.
constexpr std::int64_t kMostClusters = 24;
/// Runs that are spent on a kernel that rejects its arguments, and on a branch that is not taken.
constexpr int kAttemptsAtValidLaunch = 16;
constexpr int kAttemptsAtOneBranch = 32;
/// A fault between iterations shows on the second trip. A ring of stages has to go round twice.
constexpr std::uint32_t kTrips = 3;
constexpr std::uint32_t kTripsOfPipeline = 17;
/// A size is multiplied by this, up to so many times, to make a short loop longer.
constexpr std::int64_t kGrowth = 8;
constexpr int kGrowthSteps = 3;
/// The same to get a second block. Less, since each block may do more work as well.
constexpr std::int64_t kGrowthOfGrid = 4;
/// A size that only spaces out addresses is a random multiple of a unit that keeps any access
/// aligned, and so large that the rows which it parts do not reach each other.
constexpr std::int64_t kStrideUnit = 256;
constexpr std::int64_t kShortestStride = 512;
constexpr std::int64_t kStrideChoices = 4096;
/// A branch on the block's id may be tried many times, so each attempt gets fewer blocks.
constexpr std::int64_t kWorkOnBlocksPerAttempt = limits::kWorkOnMoreBlocks / 4;

/// Of a buffer that tickets fill: the words that shared memory can hold.
constexpr std::int64_t kLargestCapacity = limits::kSharedBytes / 4;
/// Each takes another size for the number of keys.
constexpr int kAttemptsAtOverflow = 3;

/// How much longer a variant of a run may be, where that run is long itself.
constexpr std::int64_t kWorkGrowth = 3;

/// A larger grid whose blocks wait for each other is made smaller, if the facts let it.
constexpr std::int64_t kThreadsOfSmallGrid = 4096;

/// Arguments that are set to 0, to see what the kernel does without them.
constexpr std::size_t kFlagsCleared = 4;
/// Of each mode of a kernel, the loops that are made longer however much has been spent.
constexpr int kLoopsPastBudget = 4;

/// Other contents may make the values differ.
bool storesSameValue(const Race& race) {
  return race.earlier.writes && race.later.writes && race.earlier.value == race.later.value;
}

/// The largest number that a counter is compared with and has not come to; or 0.
std::int64_t unfilledCapacity(llvm::ArrayRef<Frontier> frontiers) {
  std::int64_t capacity = 0;
  for (const Frontier& frontier : frontiers) {
    for (const std::int64_t constant : frontier.constants) {
      if ((frontier.taint & kTicket) != 0 && constant >= kWarpSize && constant <= kLargestCapacity)
        capacity = std::max(capacity, constant);
    }
  }
  return capacity;
}

std::vector<std::uint64_t> numbersOf(const Plan& plan) {
  std::vector<std::uint64_t> numbers;
  llvm::append_values(numbers, plan.contents.kind, plan.contents.scale, plan.contents.seed,
                      plan.isReversed);
  for (const Dim3& extents : {plan.grid.extents, plan.block.extents, plan.cluster})
    llvm::append_range(numbers, extents);
  for (const std::vector<Piece>& argument : plan.arguments) {
    for (const Piece& piece : argument)
      llvm::append_values(numbers, piece.value.bits, piece.value.taint);
  }
  for (const Buffer& buffer : plan.buffers) {
    for (const Piece& piece : buffer.contents) numbers.push_back(piece.value.bits);
  }
  for (const Dim3& first : plan.clusters) llvm::append_range(numbers, first);
  return numbers;
}

/// At least half of it.
bool doesAsMuch(const Trial& trial, const Trial& other) {
  return llvm::count(trial.outcome.reached, true) * 2 >= llvm::count(other.outcome.reached, true);
}

bool waitsForBlocks(const Trial& trial) {
  return trial.outcome.ending == Outcome::kStuck && !trial.outcome.divergence &&
         !trial.sample.hasAllBlocks && trial.choice.clusters < limits::kThreads;
}

void setSizes(LaunchChoice& choice, const LaunchSpace& space, std::int64_t size) {
  choice.inputs.clear();
  for (const Input& input : space.inputs())
    choice.inputs.push_back(input.kind == Input::kSize ? size : input.usual);
  choice.contents.scale = std::min(size - 1, kUsualContents.scale);
}

}  // namespace

const Trial* Search::run(const LaunchChoice& choice, std::int64_t workLimit) {
  ++attempts_;
  isLastNew_ = false;
  work_ += limits::kWorkPerSample;
  std::optional<Sample> sample = space_.sample(choice);
  if (!sample) return nullptr;
  sample->plan.workLimit = workLimit;
  // The facts turn many wishes into one launch.
  const Trial*& same = byLaunch_[numbersOf(sample->plan)];
  const bool isKnown = same != nullptr && (same->outcome.ending != Outcome::kTooLong ||
                                           same->sample.plan.workLimit >= workLimit);
  Trial& trial = trials_.emplace_back(Trial{choice, std::move(*sample)});
  const Outcome& outcome = trial.outcome =
      isKnown ? same->outcome : simulate(program_, trial.sample.plan);
  if (!isKnown) {
    work_ += outcome.work;
    same = &trial;
  }
  trial.isWhole = outcome.ending == Outcome::kComplete ||
                  (outcome.ending == Outcome::kTooLong && coverage_.isSaturated(outcome));
  isLastNew_ = trial.isWhole && coverage_.add(outcome);
  bounds_ |= outcome.bounds;
  offsets_ |= outcome.offsets;
  return &trial;
}

std::int64_t Search::workLimitNear(const Trial& trial) const {
  const bool hasEnded = trial.outcome.ending != Outcome::kTooLong;
  return std::clamp(trial.outcome.work * (hasEnded ? kWorkGrowth : 1),
                    limits::kWorkPerTrial * scale_, limits::kWorkPerRun);
}

LaunchChoice Search::withWholeGrid(const Trial& trial) const {
  LaunchChoice choice = trial.choice;
  choice.clusters = limits::kThreads;
  const Plan& plan = trial.sample.plan;
  if (plan.grid.count() * plan.block.count() <= kThreadsOfSmallGrid) return choice;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if ((input.bits & space_.gridBits()) != 0 && input.kind != Input::kBlockExtent)
      value = std::min(value, kFirstClusters);
  }
  return choice;
}

bool Search::tryOut(const LaunchChoice& choice) {
  const Trial* trial = run(choice, workLimitNear(*base_));
  if (trial != nullptr && waitsForBlocks(*trial))
    trial = run(withWholeGrid(*trial), workLimitNear(*base_));
  return trial != nullptr && trial->isWhole;
}

bool Search::has(EffectKind kind) const {
  return llvm::any_of(program_.effects, [&](const Effect& effect) { return effect.kind == kind; });
}

std::int64_t Search::clustersFor(std::int64_t work) const {
  return std::min(work * std::ssize(base_->sample.plan.clusters) / (base_->outcome.work + 1),
                  kMostClusters);
}

bool Search::mayGoOn() const {
  return attempts_ < limits::kRunsPerLaunch && work_ < limits::kWorkPerLaunch * scale_;
}

bool Search::mutate(LaunchChoice& choice, Taint taint, llvm::ArrayRef<std::int64_t> hints) {
  const auto value = [&] {
    return !hints.empty() && below(2) == 0
               ? hints[below(hints.size())] + static_cast<std::int64_t>(below(3)) - 1
               : kTelling[below(std::size(kTelling))];
  };
  llvm::SmallVector<std::function<void()>> changes;
  for (const auto [index, input] : llvm::enumerate(space_.inputs())) {
    const bool isGrid = input.kind == Input::kGridExtent && (taint & kBlockId) != 0;
    if (((input.bits & taint) == 0 && !isGrid) || input.kind == Input::kLargeConstant) continue;
    changes.push_back([&, index, kind = input.kind, usual = input.usual] {
      if (kind == Input::kGridExtent) {
        choice.inputs[index] = kGrids[below(std::size(kGrids))];
      } else {
        choice.inputs[index] =
            kind == Input::kSize ? value() : std::max<std::int64_t>(usual << below(6) >> 2, 1);
      }
    });
  }
  if ((taint & kData) != 0) {
    changes.push_back([&] {
      const auto kind = static_cast<Contents::Kind>(below(3));
      choice.contents = {
          kind, kind == Contents::kEqual ? value() : std::max<std::int64_t>(value(), 1), random_()};
    });
  }
  if ((taint & kBlockId) != 0) choice.blockSeed = random_() >> 1;
  if ((taint & kPointer) != 0 && space_.openPointers() != 0)
    changes.push_back([&] {
      choice.nullPointer =
          choice.nullPointer ? std::nullopt : std::optional(below(space_.openPointers()));
    });
  if (changes.empty()) return (taint & kBlockId) != 0;
  changes[below(changes.size())]();
  const std::uint64_t oneIn = below(2) == 0 ? 2 : changes.size() + 1;
  for (const auto& change : changes) {
    if (below(oneIn) == 0) change();
  }
  return true;
}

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
  if (Shape{choice.cluster}.count() > kFirstClusters) choice.clusters = 1;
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
    const Outcome& outcome = trial->outcome;
    if (trial->isWhole) {
      base_ = trial;
      return;
    }
    if (outcome.ending == Outcome::kTooLong) {
      if (!shorten(choice, coverage_.longLoops(outcome)) &&
          !shorten(choice, coverage_.unfinishedLoops(outcome)) &&
          std::exchange(workLimit, limits::kWorkPerRun) == limits::kWorkPerRun)
        return;
    } else if (outcome.ending == Outcome::kInvalid) {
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
    } else if (outcome.ending == Outcome::kStuck && guessesCluster && choice.cluster[0] == 2) {
      choice.cluster[0] = 1;
    } else if (outcome.ending == Outcome::kStuck && !choice.isReversed) {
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
    if (input.kind != Input::kSize || (input.bits & offsets_) == 0 ||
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

bool Search::advanceTo(const LaunchChoice& choice) {
  if (!tryOut(choice) || !isLastNew_) return false;
  const Trial& last = trials_.back();
  const auto before = llvm::count(base_->outcome.reached, true);
  const auto now = llvm::count(last.outcome.reached, true);
  // A launch in which the kernel does less is no place to go on from, nor one whose races would
  // not count.
  if (!doesAsMuch(last, *base_) ||
      (now <= before && base_->sample.meetsAllFacts && !last.sample.meetsAllFacts))
    return true;
  base_ = &last;
  widenStrides();
  return true;
}

/// A branch on a single argument, such as a mode or a set of flags, says itself what that has to
/// be.
bool Search::followConstant(llvm::ArrayRef<Frontier> frontiers) {
  for (const Frontier& frontier : frontiers) {
    if ((frontier.taint & ~kArguments) != 0 || !llvm::has_single_bit(frontier.taint)) continue;
    for (const std::int64_t constant : frontier.constants) {
      if (constant == 0 || !followed_.insert({frontier.taint, constant}).second) continue;
      LaunchChoice choice = base_->choice;
      for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
        if (input.kind == Input::kSize && (input.bits & frontier.taint & ~choice.widened) != 0)
          value = constant;
      }
      if (choice.inputs == base_->choice.inputs) continue;
      advanceTo(choice);
      return true;
    }
  }
  return false;
}

void Search::reachSites() {
  std::map<Taint, int> attempts;
  while (mayGoOn()) {
    const std::vector<Frontier> frontiers = coverage_.frontiers(goals_.sites);
    if (followConstant(frontiers)) continue;
    const auto least = std::ranges::min_element(
        frontiers, {}, [&](const Frontier& f) { return attempts[f.taint]; });
    if (least == frontiers.end() || attempts[least->taint]++ >= kAttemptsAtOneBranch) return;
    LaunchChoice choice = base_->choice;
    if ((least->taint & kBlockId) != 0)
      choice.clusters = std::max(choice.clusters, clustersFor(kWorkOnBlocksPerAttempt));
    const auto attempt = static_cast<std::size_t>(attempts[least->taint]);
    if (attempt <= std::size(kExtremes)) {
      for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
        if (input.kind == Input::kGridExtent && (least->taint & kBlockId) != 0) value = kUnevenGrid;
        if (input.kind == Input::kSize && (input.bits & least->taint & ~choice.widened) != 0)
          value = kExtremes[attempt - 1];
      }
    }
    const bool isChanged = choice.inputs != base_->choice.inputs;
    if (!isChanged && !mutate(choice, least->taint & ~choice.widened, least->constants)) {
      attempts[least->taint] = kAttemptsAtOneBranch;
    } else if (advanceTo(choice)) {
      attempts[least->taint] = 0;
    }
  }
}

/// The path for a buffer that is full takes more equal keys than that holds.
void Search::overflowCounter() {
  const std::int64_t capacity = unfilledCapacity(coverage_.frontiers(goals_.sites));
  if (capacity == 0) return;
  const std::int64_t size = llvm::alignTo(capacity + 1, kLargestBlock);
  const Taint bounds = coverage_.loopBounds();
  int attempts = 0;
  for (const auto [index, input] : llvm::enumerate(llvm::reverse(space_.inputs()))) {
    if (input.kind != Input::kSize || (input.bits & bounds & ~base_->choice.widened) == 0) continue;
    LaunchChoice choice = base_->choice;
    choice.inputs.rbegin()[index] = size;
    choice.contents = {Contents::kEqual, size};
    choice.clusters = 1;
    const Trial* trial = run(choice, limits::kWorkPerRun);
    const bool hasGoneFurther = isLastNew_ && trial->outcome.work > base_->outcome.work;
    if (hasGoneFurther || ++attempts == kAttemptsAtOverflow ||
        unfilledCapacity(coverage_.frontiers(goals_.sites)) < capacity)
      return;
  }
}

const Trial* Search::trialThatEnters(const Loop& loop) const {
  const auto enters = [&](const Trial& trial) {
    return trial.isWhole && llvm::any_of(loop.exits, [&](std::uint32_t exit) {
             return trial.outcome.branches[exit].wentThen || trial.outcome.branches[exit].wentElse;
           });
  };
  if (enters(*base_)) return base_;
  const auto found = llvm::find_if(trials_, enters);
  return found != trials_.end() ? &*found : nullptr;
}

void Search::lengthenLoop(std::size_t loop, const Trial& start, std::uint32_t trips) {
  const Taint bound = coverage_.boundOfShortLoop(loop, trips);
  LaunchChoice choice = start.choice;
  choice.inputs = start.sample.inputs;
  if (!start.sample.hasAllBlocks) choice.clusters = std::min(choice.clusters, kFirstClusters);
  for (int step = 0; step < kGrowthSteps && coverage_.boundOfShortLoop(loop, trips) != 0; ++step) {
    const LaunchChoice before = choice;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      // One of the sizes may be the loop's step.
      if (input.kind == Input::kSize && (input.bits & bound & ~choice.widened) != 0 &&
          (step == 0 || below(4) != 0))
        value = std::max<std::int64_t>(value, 1) * kGrowth;
    }
    if ((bound & kData) != 0) choice.contents.scale = choice.contents.scale * kGrowth + kGrowth - 1;
    if ((choice.inputs == before.inputs && (bound & kData) == 0) || !tryOut(choice) || !mayGoOn())
      return;
  }
}

void Search::lengthenLoops() {
  const std::uint32_t trips = has(EffectKind::MbarrierWait) ? kTripsOfPipeline : kTrips;
  for (const auto [index, loop] : llvm::enumerate(program_.loops)) {
    const Taint bound = coverage_.boundOfShortLoop(index, trips);
    const Trial* start = bound != 0 ? trialThatEnters(loop) : nullptr;
    if (start == nullptr || lengthened_.contains({start, bound})) continue;
    const auto isOfMode = [&](const auto& entry) { return entry.first == start; };
    const bool isCheap = start->outcome.work < limits::kWorkPerTrial / 2;
    if (!mayGoOn() && llvm::count_if(lengthened_, isOfMode) >= (isCheap ? kLoopsPastBudget : 1))
      continue;
    lengthened_.emplace(start, bound);
    lengthenLoop(index, *start, trips);
  }
}

bool Search::awaitsLastBlock() const {
  const auto countsBlocks = [&](const Effect& effect) {
    return effect.kind == EffectKind::Atomic && effect.out[0] != kSink &&
           !accessesSharedMemory(program_.sites[effect.site]);
  };
  return coverage_.awaitsTicket() && llvm::any_of(program_.effects, countsBlocks);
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
  Shape grid = base_->sample.plan.grid;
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

/// The other side of a branch may hold no access, and yet skip a lock or a barrier.
void Search::clearFlags() {
  if (!has(EffectKind::Barrier) && !has(EffectKind::WarpBarrier) && !has(EffectKind::Fence)) return;
  const std::vector<Taint> flags = coverage_.unflippedArguments();
  for (const Taint flag : llvm::ArrayRef(flags).take_front(kFlagsCleared)) {
    LaunchChoice choice = base_->choice;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      if (input.kind == Input::kSize && (input.bits & flag & ~choice.widened) != 0) value = 0;
    }
    const std::optional<Sample> sample = space_.sample(choice);
    if (choice.inputs != base_->choice.inputs && sample && sample->meetsAllFacts) tryOut(choice);
  }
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
  const Plan& plan = base.sample.plan;
  if (awaitsLastBlock() && plan.grid.count() * plan.block.count() <= limits::kThreads) {
    choice.clusters = limits::kThreads;
    run(choice, limits::kWorkPerRun);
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

  if (((bounds_ | offsets_) & kData) == 0 &&
      llvm::none_of(base.outcome.branches,
                    [](const BranchProfile& b) { return (b.taint & kData) != 0; }) &&
      llvm::none_of(base.outcome.races, storesSameValue))
    return;
  for (const Contents contents :
       {kUsualContents, Contents{Contents::kEqual, 2}, Contents{Contents::kSorted, 3}}) {
    if (contents.kind == base.choice.contents.kind) continue;
    choice = base.choice;
    choice.contents = contents;
    tryOut(choice);
  }
}

std::vector<std::uint64_t> usualLaunchIn(const LaunchSpace& space) {
  LaunchChoice choice;
  setSizes(choice, space, kUsualSize);
  const std::optional<Sample> sample = space.sample(choice);
  if (!sample) return {};
  std::vector<std::uint64_t> numbers = numbersOf(sample->plan);
  llvm::append_range(numbers, space.cluster().value_or(Dim3()));
  return numbers;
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
    return isReal(trial) && trial.outcome.ending == Outcome::kTooLong;
  });
  if (cut != trials_.end()) run(LaunchChoice(cut->choice), limits::kWorkPerRun);
}

void Search::explore() {
  if (has(EffectKind::MbarrierWait) || has(EffectKind::Wgmma))
    scale_ = limits::kWorkFactorOfPipelines;
  findFirstLaunch();
  if (base_ == nullptr && has(EffectKind::MbarrierWait) && !trials_.empty() &&
      trials_.back().outcome.ending == Outcome::kTooLong) {
    // No run ends, but the start of one with long loops still takes its ring round.
    LaunchChoice choice = trials_.back().choice;
    setSizes(choice, space_, kExtremes[0]);
    run(choice, limits::kWorkPerRun);
  }
  if (base_ == nullptr) return;
  widenStrides();
  fillTiles();
  const Trial* first = base_;
  lengthenLoops();
  const std::size_t tried = trials_.size();
  reachSites();
  if (trials_.size() > tried) lengthenLoops();
  overflowCounter();
  if (llvm::count(first->outcome.reached, true) >= llvm::count(base_->outcome.reached, true))
    base_ = first;
  growGrid();
  clearFlags();
  vary();
  pursueRaces();
}

bool Search::meetsAllFacts(const LaunchChoice& choice) {
  work_ += limits::kWorkPerSample;
  const std::optional<Sample> sample = space_.sample(choice);
  return sample && sample->meetsAllFacts;
}

const Trial* Search::keepToRows(const Trial& trial) {
  LaunchChoice choice = trial.choice;
  choice.contents = {Contents::kRandom, 1, random_()};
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
    const bool wasRandom = choice.contents.kind == Contents::kRandom;
    choice.contents = wasRandom && isDescending
                          ? Contents{Contents::kSorted, 5}
                          : Contents{Contents::kRandom, kUsualContents.scale + 30, random_()};
  }
  return run(choice, workLimitNear(trial));
}

}  // namespace crl::executor
