// A run can reach a store and still miss what would make it race: a stage that is never used again,
// a barrier that is never skipped, a flag that no other block raises, a wait that never gives up.
// These steps bring such things about, and say where they could not.

#include "executor/search/heuristics.h"

namespace crl::executor {
namespace {

/// Of the runs that are made only to have a stage refilled.
constexpr int kAttemptsAtRefills = 6;

const Effect* effectAt(std::uint32_t site, const Program& program) {
  const Instruction& instruction = program.code[program.sites[site].at];
  return instruction.op == Op::Effect ? &program.effects[instruction.index] : nullptr;
}

bool fillsStage(const Effect* effect) {
  using enum EffectKind;
  return effect != nullptr &&
         (effect->kind == AsyncCopy ||
          ((effect->kind == BulkCopy || effect->kind == TensorCopy) && effect->has(kWrites)));
}

bool waitsForStage(const Effect* effect) {
  return effect != nullptr &&
         (effect->kind == EffectKind::MbarrierWait || effect->kind == EffectKind::WaitForGroups);
}

/// Whether a branch within `loop` decides if a trip comes to one of its barriers.
bool bypassesBarrier(std::uint32_t index, const Loop& loop, const Program& program) {
  const Branch& branch = program.branches[index];
  if (loop.sites.empty() || program.sites[loop.sites.front()].at > branch.at ||
      llvm::is_contained(loop.exits, index))
    return false;
  return llvm::any_of(loop.sites, [&](std::uint32_t site) {
    const Effect* effect = effectAt(site, program);
    const std::uint32_t at = program.sites[site].at;
    return effect != nullptr && effect->kind == EffectKind::Barrier && branch.at < at &&
           at < branch.join;
  });
}

}  // namespace

std::map<std::uint32_t, Taint> Search::stagesUsedOnce() const {
  const auto inAnyRun = [&](auto holds) {
    return llvm::any_of(trials_, [&](const Trial& t) { return t.isValid() && holds(t.outcome); });
  };
  std::map<std::uint32_t, Taint> bounds;
  std::vector<std::uint32_t> reused;
  for (const auto [index, loop] : llvm::enumerate(program_.loops)) {
    const auto copies = llvm::filter_to_vector(
        loop.sites, [&](std::uint32_t site) { return fillsStage(effectAt(site, program_)); });
    if (copies.empty() || llvm::none_of(loop.sites, [&](std::uint32_t site) {
          return waitsForStage(effectAt(site, program_));
        }))
      continue;
    const Taint bound = coverage_.boundOfShortLoop(index, UINT32_MAX);
    for (const std::uint32_t site : copies) {
      if (inAnyRun([&](const RunOutcome& outcome) { return outcome.sites[site].refills; }))
        llvm::append_range(reused, copies);
      if (bound != 0 && inAnyRun([&](const RunOutcome& outcome) { return outcome.reached[site]; }))
        bounds[site] |= bound;
    }
  }
  for (const std::uint32_t site : reused) bounds.erase(site);
  return bounds;
}

/// The loop may have gone round often enough, but with data that lets most trips skip the stage.
void Search::refillStages() {
  int attempts = 0;
  for (const auto& [site, bound] : stagesUsedOnce()) {
    const auto start = llvm::find_if(
        trials_, [&](const Trial& trial) { return trial.isWhole && trial.outcome.reached[site]; });
    if (start == trials_.end()) continue;
    const Trial& trial = *start;
    LaunchChoice usual = trial.choice;
    usual.inputs = trial.sample.inputs;
    LaunchChoice longest = usual;
    std::vector<LaunchChoice> choices;
    for (auto [index, input, value] : llvm::enumerate(space_.inputs(), longest.inputs)) {
      if (input.kind != Input::kSize || (input.bits & bound & ~usual.widened) == 0) continue;
      choices.emplace_back(usual).inputs[index] = value =
          std::max<std::int64_t>(value, 1) * kGrowth;
    }
    // A size that also makes the grid larger seldom gives a block more to do.
    std::ranges::stable_partition(choices, [&](const LaunchChoice& choice) {
      const std::optional<Sample> sample = space_.sample(choice);
      return sample && sample->plan.grid.count() <= trial.sample.plan.grid.count();
    });
    choices.resize(std::min<std::size_t>(choices.size(), kAttemptsAtRefills / 2));
    for (const std::int64_t flag : {0, 1})
      choices.emplace_back(longest).contents = {MemoryFill::kEqual, flag};
    for (const LaunchChoice& choice : choices) {
      if (!stagesUsedOnce().contains(site)) break;
      if (attempts++ == kAttemptsAtRefills) return;
      tryOut(choice, &trial);
    }
  }
}

/// A trip that finds its tile empty or masked may skip the barrier that keeps it from the next one.
void Search::blankTiles() {
  for (const auto [index, branch] : llvm::enumerate(coverage_.branches())) {
    if (branch.wentThen == branch.wentElse || (branch.taint & kData) == 0) continue;
    for (const auto [number, loop] : llvm::enumerate(program_.loops)) {
      if (!bypassesBarrier(index, loop, program_)) continue;
      const Trial& start = *trialThatComesTo(static_cast<std::uint32_t>(index));
      LaunchChoice choice = start.choice;
      choice.inputs = start.sample.inputs;
      const Taint bound =
          start.outcome.trips[number] > 1 ? 0 : coverage_.boundOfShortLoop(number, UINT32_MAX);
      for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
        if (input.kind == Input::kSize && (input.bits & bound & ~choice.widened) != 0)
          value *= kGrowth;
      }
      for (const std::int64_t blank : {0, -1}) {
        choice.contents = {MemoryFill::kEqual, blank};
        run(choice, limits::kWorkPerTrial);
      }
      return;
    }
  }
}

const Trial* Search::trialWithLoneBlocks() const {
  if (llvm::any_of(trials_, [](const Trial& t) { return t.isValid() && t.outcome.hasHandOff; }))
    return nullptr;
  const auto found = llvm::find_if(trials_, [&](const Trial& trial) {
    return trial.isWhole && (trial.outcome.ownFlags & kArguments & ~space_.blockBits() &
                             ~space_.constantBits() & ~trial.choice.widened) != 0;
  });
  return found != trials_.end() ? &*found : nullptr;
}

/// Where an argument says how many blocks meet at a flag, the launch that is sure to end has one.
void Search::pairBlocks() {
  const Trial* lone = trialWithLoneBlocks();
  if (lone == nullptr) return;
  LaunchChoice choice = lone->choice;
  choice.inputs = lone->sample.inputs;
  for (auto [input, value] : llvm::zip(space_.inputs(), choice.inputs)) {
    if (input.kind == Input::kSize && (input.bits & lone->outcome.ownFlags) != 0)
      value = std::max(value, kFirstClusters);
  }
  tryOut(choice, lone);
}

void Search::exhaustWaits() {
  const auto waited = llvm::find_if(trials_, [](const Trial& trial) {
    return trial.isWhole && trial.outcome.hasPolled && trial.outcome.work < limits::kWorkPerTrial;
  });
  if (waited == trials_.end()) return;
  LaunchChoice choice = waited->choice;
  choice.isImpatient = true;
  run(choice, workLimitNear(*waited));
}

/// A stride so large that no rows overlap also parts the rows of two layouts of one buffer.
void Search::doubtTwoLayouts(const Trial& trial, Doubts& doubts) const {
  const Taint sizes = kArguments & ~space_.blockBits() & ~space_.gridBits();
  // An invented index times such a stride can lead into any buffer.
  const auto isRegular = [](const SiteProfile& site) {
    return site.region >= kFirstBuffer && (site.addressTaint & kData) == 0;
  };
  std::map<unsigned, std::set<Taint>> layouts;
  for (const SiteProfile& site : trial.outcome.sites) {
    if (isRegular(site)) layouts[site.region].insert(site.addressTaint & sizes);
  }
  for (const auto [index, site] : llvm::enumerate(trial.outcome.sites)) {
    const Taint own = site.addressTaint & sizes;
    const auto differs = [&](Taint other) {
      return (own & ~other) != 0 && (other & ~own) != 0 && ((own ^ other) & strides_) != 0;
    };
    if (site.writes && isRegular(site) && llvm::any_of(layouts[site.region], differs))
      doubts[index] = "its buffer is also accessed with another stride, so their rows may overlap";
  }
}

Search::Doubts Search::blindSpots() const {
  Doubts doubts;
  const bool lacksHandOff = trialWithLoneBlocks() != nullptr;
  for (const Trial& trial : trials_) {
    if (!trial.isWhole) continue;
    if (strides_ != 0) doubtTwoLayouts(trial, doubts);
    for (const auto [index, site] : llvm::enumerate(trial.outcome.sites)) {
      if (lacksHandOff && site.writes && site.region >= kFirstBuffer)
        doubts[index] = "in no run of the executor did one block wait for another";
      if ((site.addressTaint & kVague) != 0) doubts[index] = kVagueValues;
    }
  }
  for (const auto& [site, bound] : stagesUsedOnce())
    doubts[site] = "no run of the executor filled one of its stages a second time";
  return doubts;
}

}  // namespace crl::executor
