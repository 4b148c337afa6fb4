#include "executor/search/search.h"

#include "executor/gpu/simulate.h"
#include "executor/search/heuristics.h"

namespace crl::executor {
namespace {

/// However cheap a kernel is, further blocks seldom show anything new.
constexpr std::int64_t kMostClusters = 24;
/// Each may cost a run of the greatest length.
constexpr int kAttemptsAtFinishing = 2;
/// Of the rows that a small grid shares out, each block then still has two.
constexpr std::int64_t kSizeOfFewTrips = 2 * kFirstClusters;
/// A larger grid whose blocks wait for each other is made smaller, if the facts let it.
constexpr std::int64_t kThreadsOfSmallGrid = 4096;

std::vector<std::uint64_t> numbersOf(const LaunchPlan& plan) {
  std::vector<std::uint64_t> numbers;
  llvm::append_values(numbers, plan.contents.kind, plan.contents.scale, plan.contents.seed,
                      plan.isReversed, plan.isImpatient);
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

}  // namespace

const Trial* Search::run(const LaunchChoice& choice, std::int64_t workLimit) {
  ++attempts_;
  isLastNew_ = isLastAtNewSite_ = false;
  work_ += limits::kWorkPerSample;
  std::optional<Sample> sample = space_.sample(choice);
  if (!sample) return nullptr;
  sample->plan.workLimit = workLimit;
  // The facts turn many choices into one launch.
  const Trial*& same = byLaunch_[numbersOf(sample->plan)];
  const bool isKnown = same != nullptr && (same->outcome.ending != RunOutcome::kTooLong ||
                                           same->sample.plan.workLimit >= workLimit);
  Trial& trial = trials_.emplace_back(Trial{choice, std::move(*sample)});
  const RunOutcome& outcome = trial.outcome =
      isKnown ? same->outcome : simulate(program_, trial.sample.plan);
  if (!isKnown) {
    work_ += outcome.work;
    same = &trial;
  }
  trial.isWhole = outcome.ending == RunOutcome::kComplete ||
                  (outcome.ending == RunOutcome::kTooLong && coverage_.isSaturated(outcome));
  isLastAtNewSite_ = trial.isWhole && coverage_.reachesNewSite(outcome, goals_.sites);
  if (isLastAtNewSite_ && base_ != nullptr) renewBudget();
  isLastNew_ = trial.isWhole && coverage_.add(outcome);
  bounds_ |= outcome.bounds;
  offsets_ |= outcome.offsets;
  return &trial;
}

std::int64_t Search::workLimitNear(const Trial& trial) const {
  const bool hasEnded = trial.outcome.ending != RunOutcome::kTooLong;
  return std::clamp(trial.outcome.work * (hasEnded ? kWorkGrowth : 1),
                    limits::kWorkPerTrial * scale_, limits::kWorkPerRun);
}

LaunchChoice Search::withWholeGrid(const Trial& trial) {
  LaunchChoice choice = trial.choice;
  choice.clusters = limits::kThreads;
  const auto threadsOf = [](const LaunchPlan& plan) {
    return plan.grid.count() * plan.block.count();
  };
  std::int64_t threads = threadsOf(trial.sample.plan);
  // Only the sizes that do shrink the grid change, unless it takes several at once.
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (threads <= kThreadsOfSmallGrid) break;
    if ((input.bits & space_.gridBits()) == 0 || input.kind == Input::kBlockExtent ||
        value <= kFirstClusters)
      continue;
    const std::int64_t before = std::exchange(value, kFirstClusters);
    work_ += limits::kWorkPerSample;
    const std::optional<Sample> sample = space_.sample(choice);
    if (sample && threadsOf(sample->plan) < threads) {
      threads = threadsOf(sample->plan);
    } else {
      value = before;
    }
  }
  if (threads > kThreadsOfSmallGrid) shrink(choice, space_.gridBits());
  return choice;
}

bool Search::shrink(LaunchChoice& choice, Taint taint) const {
  const std::vector<std::int64_t> before = choice.inputs;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if ((input.bits & taint) != 0 && input.kind != Input::kBlockExtent)
      value = std::min(value, kFirstClusters);
  }
  return choice.inputs != before;
}

bool Search::tryOut(const LaunchChoice& choice, const Trial* start) {
  const std::int64_t workLimit = workLimitNear(start != nullptr ? *start : *base_);
  const Trial* trial = run(choice, workLimit);
  if (trial != nullptr && waitsForBlocks(*trial)) {
    LaunchChoice small = withWholeGrid(*trial);
    trial = run(small, workLimit);
    // Fewer blocks may be too few for the other sizes.
    if (trial != nullptr && !trial->isValid() && shrink(small, space_.gridBits()))
      trial = run(small, workLimit);
  }
  if (trial != nullptr && !trial->isWhole && trial->outcome.ending == RunOutcome::kTooLong &&
      coverage_.reachesNewSite(trial->outcome, goals_.sites))
    trial = finish(*trial);
  return trial != nullptr && trial->isWhole;
}

/// The code that a variant has opened may be far longer than all that came before.
const Trial* Search::finish(const Trial& cut) {
  if (finishes_ == kAttemptsAtFinishing) return &cut;
  ++finishes_;
  LaunchChoice choice = cut.choice;
  const Taint longLoops = coverage_.longLoops(cut.outcome);
  if ((longLoops & kData) != 0) {
    // The difference of two offsets that are out of order bounds a loop for ever.
    choice.contents = kRisingContents;
    return run(choice, cut.sample.plan.workLimit);
  }
  const Taint bounds = longLoops | coverage_.unfinishedLoops(cut.outcome);
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind == Input::kSize && (input.ownBit & bounds & ~choice.widened) != 0)
      value = std::min(value, kSizeOfFewTrips);
  }
  const Trial* trial = run(choice, limits::kWorkPerRun);
  return trial != nullptr && waitsForBlocks(*trial)
             ? run(withWholeGrid(*trial), limits::kWorkPerRun)
             : trial;
}

/// A search that gets somewhere may go on for a while.
void Search::renewBudget() { budget_ = std::max(budget_, work_ + limits::kWorkPerLaunch / 2); }

bool Search::has(EffectKind kind) const {
  return llvm::any_of(program_.effects, [&](const Effect& effect) { return effect.kind == kind; });
}

std::int64_t Search::clustersFor(std::int64_t work) const {
  return std::min(work * std::ssize(base_->sample.plan.clusters) / (base_->outcome.work + 1),
                  kMostClusters);
}

bool Search::mayGoOn() const { return attempts_ < limits::kRunsPerLaunch && work_ < budget_; }

std::vector<std::uint64_t> usualLaunchIn(const LaunchSpace& space) {
  LaunchChoice choice;
  setSizes(choice, space, kUsualSize);
  const std::optional<Sample> sample = space.sample(choice);
  if (!sample) return {};
  std::vector<std::uint64_t> numbers = numbersOf(sample->plan);
  llvm::append_range(numbers, space.cluster().value_or(Dim3()));
  return numbers;
}

void Search::explore() {
  if (has(EffectKind::MbarrierWait) || has(EffectKind::Wgmma))
    scale_ = limits::kWorkFactorOfPipelines;
  budget_ = limits::kWorkPerLaunch * scale_;
  findFirstLaunch();
  if (base_ == nullptr && has(EffectKind::MbarrierWait) && !trials_.empty() &&
      trials_.back().outcome.ending == RunOutcome::kTooLong) {
    // No run ends, but the start of one with long loops still takes its ring round.
    LaunchChoice choice = trials_.back().choice;
    setSizes(choice, space_, kExtremes[0]);
    run(choice, limits::kWorkPerRun);
  }
  if (base_ == nullptr) return;
  shortenFirstLaunch();
  widenStrides();
  fillTiles();
  const Trial* first = base_;
  lengthenLoops();
  const std::size_t tried = trials_.size();
  renewBudget();
  reachSites();
  if (trials_.size() > tried) lengthenLoops();
  overflowCounter();
  if (llvm::count(first->outcome.reached, true) >= llvm::count(base_->outcome.reached, true))
    base_ = first;
  growGrid();
  clearFlags();
  enlargeBlock();
  vary();
  refillStages();
  blankTiles();
  pairBlocks();
  exhaustWaits();
  pursueRaces();
}

}  // namespace crl::executor
