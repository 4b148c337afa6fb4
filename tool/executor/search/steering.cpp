// How the search gets to code that no run has reached, and round loops.

#include "executor/search/heuristics.h"

namespace crl::executor {
namespace {

/// Round numbers, which keep a launch sensible, and the edges of signs and flags.
constexpr std::int64_t kTelling[] = {0, 1, 1, 2, 2, 3, 4, 8, 16, 32, 128, 256, 512, 1024, 4096, -1};
/// Work does not divide evenly among most of these.
constexpr std::int64_t kGrids[] = {1, 2, 3, 5, 7, 13, 16, 132};
constexpr std::int64_t kUnevenGrid = 7;
/// Below the usual sizes and most of the usual contents, and still a whole vector.
constexpr std::int64_t kLoneSmallSize = 8;
/// Further attempts at a branch are random.
constexpr std::size_t kMostFixedMoves = 4;
/// A fault between iterations shows on the second trip. A ring of stages has to go round twice.
constexpr std::uint32_t kTrips = 3;
constexpr std::uint32_t kTripsOfPipeline = 17;
/// A branch on the block's id may be tried many times, so each attempt gets fewer blocks.
constexpr std::int64_t kWorkOnBlocksPerAttempt = limits::kWorkOnMoreBlocks / 4;
/// Of a buffer that tickets fill: the words that shared memory can hold.
constexpr std::int64_t kLargestCapacity = limits::kSharedBytes / 4;
/// Each takes another size for the number of keys.
constexpr int kAttemptsAtOverflow = 3;
/// From the usual size to 16 million.
constexpr int kGrowthStepsOfGridStride = 6;
/// Of each mode of a kernel, the loops that are made longer however much has been spent.
constexpr int kLoopsPastBudget = 4;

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

}  // namespace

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
      const auto kind = static_cast<MemoryFill::Kind>(below(3));
      choice.contents = {kind,
                         kind == MemoryFill::kEqual ? value() : std::max<std::int64_t>(value(), 1),
                         random_()};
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

bool Search::advanceTo(const LaunchChoice& choice, const Trial& start) {
  if (!tryOut(choice, &start) || !isLastNew_) return false;
  const Trial& last = trials_.back();
  const auto before = llvm::count(base_->outcome.reached, true);
  const auto now = llvm::count(last.outcome.reached, true);
  // A launch in which the kernel does less is no place to go on from, nor one whose races would
  // not count.
  const bool losesBlocks = goals_.needsTwoBlocks && last.outcome.synchronisesByMemory &&
                           last.sample.plan.grid.count() == 1 &&
                           base_->sample.plan.grid.count() > 1;
  if (!doesAsMuch(last, *base_) || losesBlocks ||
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
      const Trial& start = *trialThatComesTo(frontier.branch);
      LaunchChoice choice = start.choice;
      for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
        if (input.kind == Input::kSize && (input.bits & frontier.taint & ~choice.widened) != 0)
          value = constant;
      }
      if (choice.inputs == start.choice.inputs) continue;
      advanceTo(choice, start);
      return true;
    }
  }
  return false;
}

/// The first attempts at a branch are the same for all: its sizes are large, and then small. Two
/// things that it compares do not part that way, so each size also shrinks alone.
void Search::applyMove(LaunchChoice& choice, Taint taint, int attempt) const {
  llvm::SmallVector<std::pair<Taint, std::int64_t>> moves;
  for (const std::int64_t extreme : kExtremes) moves.emplace_back(taint, extreme);
  const bool hasTwoSides = llvm::popcount(taint & (kArguments | kData)) > 1;
  for (const Input& input : space_.inputs()) {
    if (hasTwoSides && input.kind == Input::kSize && (input.ownBit & taint) != 0 &&
        moves.size() < kMostFixedMoves)
      moves.insert(moves.end() - 1, {input.ownBit, kLoneSmallSize});
  }
  if (attempt > std::ssize(moves)) return;
  const auto [bits, size] = moves[attempt - 1];
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind == Input::kGridExtent && (bits & kBlockId) != 0) value = kUnevenGrid;
    if (input.kind == Input::kSize &&
        ((size == kLoneSmallSize ? input.ownBit : input.bits) & bits & ~choice.widened) != 0)
      value = size;
  }
}

void Search::reachSites() {
  std::map<Taint, int> attempts;
  while (mayGoOn()) {
    const std::vector<Frontier> frontiers = coverage_.frontiers(goals_.sites);
    if (followConstant(frontiers)) continue;
    const auto least = std::ranges::min_element(
        frontiers, {}, [&](const Frontier& f) { return attempts[f.taint]; });
    if (least == frontiers.end() || attempts[least->taint]++ >= kAttemptsAtOneBranch) return;
    const Trial& start = *trialThatComesTo(least->branch);
    LaunchChoice choice = start.choice;
    if ((least->taint & kBlockId) != 0)
      choice.clusters = std::max(choice.clusters, clustersFor(kWorkOnBlocksPerAttempt));
    const int attempt = attempts[least->taint];
    applyMove(choice, least->taint, attempt);
    const bool isChanged = choice.inputs != start.choice.inputs;
    if (!isChanged && !mutate(choice, least->taint & ~choice.widened, least->constants)) {
      attempts[least->taint] = kAttemptsAtOneBranch;
    } else if (advanceTo(choice, start)) {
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
    choice.contents = {MemoryFill::kEqual, size};
    choice.clusters = 1;
    const Trial* trial = run(choice, limits::kWorkPerRun);
    const bool hasGoneFurther = isLastNew_ && trial->outcome.work > base_->outcome.work;
    if (hasGoneFurther || ++attempts == kAttemptsAtOverflow ||
        unfilledCapacity(coverage_.frontiers(goals_.sites)) < capacity)
      return;
  }
}

const Trial* Search::trialThatComesTo(llvm::ArrayRef<std::uint32_t> branches) const {
  const auto comes = [&](const Trial& trial) {
    return trial.isWhole && llvm::any_of(branches, [&](std::uint32_t branch) {
             return trial.outcome.branches[branch].wentThen ||
                    trial.outcome.branches[branch].wentElse;
           });
  };
  if (comes(*base_)) return base_;
  const auto found = llvm::find_if(trials_, comes);
  return found != trials_.end() ? &*found : nullptr;
}

void Search::lengthenLoop(std::size_t loop, const Trial& start, std::uint32_t trips) {
  const Taint bound = coverage_.boundOfShortLoop(loop, trips);
  LaunchChoice choice = start.choice;
  choice.inputs = start.sample.inputs;
  if (!start.sample.hasAllBlocks) choice.clusters = std::min(choice.clusters, kFirstClusters);
  const auto isBound = [&](const Input& input) {
    return input.kind == Input::kSize && (input.bits & bound & ~choice.widened) != 0;
  };
  const bool hasOneBound = llvm::count_if(space_.inputs(), isBound) == 1;
  // A loop that strides by a large grid needs a huge size, which costs the few blocks no more.
  const auto stepsAllowed = [&] {
    const bool isFree = trials_.back().outcome.work < limits::kWorkPerTrial / 4 &&
                        (bound & kBlockId) != 0 && coverage_.boundOfShortLoop(loop, 2) != 0;
    return isFree ? kGrowthStepsOfGridStride : kGrowthSteps;
  };
  for (int step = 0; step < stepsAllowed() && coverage_.boundOfShortLoop(loop, trips) != 0;
       ++step) {
    const LaunchChoice before = choice;
    for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
      // One of the sizes may be the loop's step.
      if (isBound(input) && (step == 0 || hasOneBound || below(4) != 0))
        value = std::max<std::int64_t>(value, 1) * kGrowth;
    }
    if ((bound & kData) != 0) choice.contents.scale = choice.contents.scale * kGrowth + kGrowth - 1;
    if ((choice.inputs == before.inputs && (bound & kData) == 0) || !tryOut(choice, &start)) return;
    // The variants that follow should have the code that a longer size has opened.
    if (isLastAtNewSite_ && doesAsMuch(trials_.back(), *base_) &&
        trials_.back().sample.meetsAllFacts >= base_->sample.meetsAllFacts) {
      base_ = &trials_.back();
      if (base_->outcome.work > limits::kWorkPerTrial) return;
    }
    if (!mayGoOn()) return;
  }
}

/// The blocks of a persistent kernel share its trips. Their number follows from something that is
/// no argument, such as the count of multiprocessors.
void Search::shareAmongFewerBlocks(const Trial& start) {
  LaunchChoice choice = start.choice;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind == Input::kSize && input.bits != 0 && (input.bits & ~space_.gridBits()) == 0 &&
        input.ownBit == 0)
      value = std::min(value, kFirstClusters);
  }
  if (choice.inputs != start.choice.inputs) tryOut(choice, &start);
}

void Search::lengthenLoops() {
  const std::uint32_t trips = has(EffectKind::MbarrierWait) ? kTripsOfPipeline : kTrips;
  for (const auto [index, loop] : llvm::enumerate(program_.loops)) {
    const Taint bound = coverage_.boundOfShortLoop(index, trips);
    const Trial* start = bound != 0 ? trialThatComesTo(loop.exits) : nullptr;
    if (start == nullptr || lengthened_.contains({start, bound})) continue;
    const auto isOfMode = [&](const auto& entry) { return entry.first == start; };
    const bool isCheap = start->outcome.work < limits::kWorkPerTrial / 2;
    if (!mayGoOn() && llvm::count_if(lengthened_, isOfMode) >= (isCheap ? kLoopsPastBudget : 1))
      continue;
    lengthened_.emplace(start, bound);
    lengthenLoop(index, *start, trips);
    if ((coverage_.boundOfShortLoop(index, 2) & space_.gridBits()) != 0)
      shareAmongFewerBlocks(*start);
  }
}

}  // namespace crl::executor
