#include "executor/kernel_tests.h"

#include "executor/gpu/limits.h"
#include "model/finding_places.h"
#include "model/listed_stores.h"

namespace crl::executor {
namespace {

/// In how many launches a store is looked for, once the kernel's first budget is spent.
constexpr int kAttemptsAtOneStore = 2;
/// Two guessed instances tell a race from an accident of the arguments. Others only reach stores.
constexpr std::size_t kLeastGuesses = 2;
constexpr std::size_t kMostGuesses = 6;
/// The report shows what was tried, and a kernel can have hundreds of runs.
constexpr std::size_t kRunsListed = 12;

bool isDivergence(const Finding& finding) { return !finding.other; }
bool isProved(const StoreReport& store) { return store.storeClass < StoreClass::Tested; }
std::set<Location> barriersOf(const KernelModel& model) {
  std::set<Location> places;
  for (const Sync& sync : model.syncs) {
    if (sync.kind == SyncKind::Barrier) places.insert(model.sites[sync.site].location);
  }
  return places;
}

Assumptions assumptionsBehind(const StoreReport& store, const KernelVerdict& verdict,
                              const KernelModel& model) {
  Assumptions used = model.assumptions;
  for (const StoreVerdict& judged : verdict.stores) {
    const crl::Site& site = model.sites[judged.site];
    if (site.location == store.location && site.via == store.via)
      used.insert(judged.assumptions.begin(), judged.assumptions.end());
  }
  return used;
}

/// Two stores that harm each other make one finding.
bool isToldBy(const Finding& finding, const Finding& other) {
  return other.rule == finding.rule && other.level >= finding.level &&
         other.other == storeOf(finding) && finding.other == storeOf(other) &&
         storeOf(other) != storeOf(finding);
}

void addRace(SeenRace race, KernelReport& report) {
  StoreReport* listed = storeAt(race.store, report);
  if (listed != nullptr && listed->storeClass > StoreClass::Undecided &&
      listed->storeClass >= race.store.storeClass)
    return;
  // That the values were equal in some runs proves nothing.
  if (race.store.storeClass == StoreClass::BenignSameValue) {
    if (listed == nullptr) return;
  } else if (listed != nullptr) {
    *listed = race.store;
  } else {
    report.stores.push_back(race.store);
  }
  race.finding.kernel = report.name;
  const auto tells = [&](const Finding& other) { return isToldBy(race.finding, other); };
  if (llvm::none_of(report.findings, tells)) report.findings.push_back(std::move(race.finding));
}

/// Whether each of the guesses that reach the store has that race, and more than one does.
bool isInAll(const SeenRace& race, llvm::ArrayRef<LaunchResult> guesses) {
  const auto agrees = [&](const LaunchResult& guess) {
    return llvm::any_of(guess.races, [&](const SeenRace& other) {
      return other.store.location == race.store.location &&
             other.store.storeClass == race.store.storeClass;
    });
  };
  return llvm::count_if(guesses, agrees) > 1 && llvm::all_of(guesses, [&](const auto& guess) {
           return agrees(guess) || !guess.reached.contains(keyOf(race.store));
         });
}

/// Sizes that do not fit each other make threads overwrite each other's stores, and a type of the
/// wrong width does so in part.
bool mayComeFromGuess(StoreClass race, bool hasGuessedSizes) {
  if (race == StoreClass::SubWordHazard) return true;
  return hasGuessedSizes && (race == StoreClass::WordWidthSafe || race == StoreClass::NeedsAtomic);
}

/// All of the kernel's code has been run, so nothing is lost but the stores that say so themselves.
void takeBackLoss(KernelReport& report) {
  if (report.status != KernelStatus::Partial || report.loss == Loss::ParseError) return;
  report.loss = Loss::None;
  if (llvm::any_of(report.stores, isUndecided)) return;
  report.status = KernelStatus::Analysed;
  report.reason.clear();
}

}  // namespace

KernelTests::SharedLayout KernelTests::layoutOf(const KernelModel& model) {
  std::set<std::pair<int, std::int64_t>> bySite;
  for (const crl::Access& access : model.accesses) {
    if (model.objects[access.object].space == Space::Shared)
      bySite.emplace(access.site, access.width);
  }
  SharedLayout layout;
  for (const auto& [site, width] : bySite) layout.emplace(model.sites[site].location, width);
  return layout;
}

const KernelTests::Record& KernelTests::recordOf(const StoreReport& store) const {
  static const Record kBlank;
  const auto found = stores_.find(keyOf(store));
  return found != stores_.end() ? found->second : kBlank;
}

bool KernelTests::isOpen(const StoreReport& store) const {
  // The prover does not look for a race again that an earlier launch has.
  const std::optional<Level> race = recordOf(store).race;
  return isUndecided(store) ? race <= Level::Note : audits_ && isProved(store) && !race;
}

std::set<StoreKey> KernelTests::openStoresOf(const KernelReport& report) const {
  std::set<StoreKey> open;
  for (const StoreReport& store : report.stores) {
    if (isOpen(store)) open.insert(keyOf(store));
  }
  return open;
}

bool KernelTests::hasBudget() const {
  const std::int64_t scale = launches_.isPipeline() ? limits::kWorkFactorOfPipelines : 1;
  return canRun_ && launches_.work() - fruitfulWork_ <= limits::kWorkPerKernel * scale &&
         launches_.work() <= limits::kWorkPerFruitfulKernel;
}

bool KernelTests::isWorthRunning(const KernelReport& report, const KernelModel* model) const {
  if (!hasBudget()) return false;
  const bool mayRunAll = launches_.work() < limits::kWorkOnAllLaunches;
  if (mayRunAll && report.status == KernelStatus::Partial) return true;
  const auto wants = [&](llvm::function_ref<bool(const Record&)> needsRun) {
    return llvm::any_of(report.stores, [&](const StoreReport& store) {
      return isOpen(store) && needsRun(recordOf(store));
    });
  };
  if (!wants([](const Record&) { return true; })) return false;
  if (mayRunAll || wants([](const Record& record) {
        return !record.isReached && record.attempts < kAttemptsAtOneStore;
      }))
    return true;
  if (model == nullptr) return false;
  if (barriers_ && !std::ranges::includes(barriersOf(*model), *barriers_)) return true;
  const SharedLayout layout = layoutOf(*model);
  return wants([&](const Record& record) {
    return record.work < limits::kWorkOnAllLaunches && !record.layouts.contains(layout);
  });
}

void KernelTests::keep(const LaunchResult& result, const std::set<StoreKey>& open) {
  for (const StoreKey& key : result.reached) stores_[key].isReached = true;
  for (const auto& [key, doubt] : result.doubts) {
    if (stores_[key].doubt.empty()) stores_[key].doubt = doubt;
  }
  hasRunAll_ &= result.failure.empty();
  for (const StoreKey& key : open) {
    ++stores_[key].attempts;
    if (!result.failure.empty()) stores_[key].failure = result.failure;
  }
  for (const std::string& run : result.runs) {
    if (runs_.size() < kRunsListed && !llvm::is_contained(runs_, run)) runs_.push_back(run);
  }
}

void KernelTests::dispute(const SeenRace& race, const Assumptions& used, StoreReport& proved,
                          KernelReport& report) {
  const Witness& witness = race.finding.witness;
  // The prover takes a divergent barrier for one that all threads pass.
  const bool followsDivergence =
      witness.first.block == witness.second.block && llvm::any_of(report.findings, isDivergence);
  // A library may let its threads copy the same bytes, as cg::memcpy_async does at a tail.
  const bool isLibrarysOwn =
      race.isInLibrary && race.store.storeClass == StoreClass::BenignSameValue;
  if (followsDivergence || isLibrarysOwn || recordOf(proved).race ||
      race.store.storeClass <= proved.storeClass ||
      llvm::any_of(race.mayBreak, [&](Assumption name) { return used.contains(name); }))
    return;
  if (audits_)
    report.disagreements.push_back({proved.location, "the prover has cleared '" + proved.text +
                                                         "' in kernel '" + report.name + "', but " +
                                                         race.finding.notes.front().message +
                                                         ", with " + describeLaunch(witness)});
  proved.storeClass = StoreClass::Undecided;
  stores_[keyOf(proved)].doubt = proved.reason =
      "the executor has seen a race where the prover has found none";
}

void KernelTests::run(const LoweredLaunch& launch, const KernelVerdict& verdict,
                      KernelReport& report) {
  const std::set<StoreKey> open = openStoresOf(report);
  const std::int64_t before = launches_.work();
  LaunchResult result = launches_.test(launch, report, open);
  const auto isNew = [&](const StoreKey& key) {
    return open.contains(key) && !stores_[key].isReached;
  };
  if (llvm::any_of(result.reached, isNew)) fruitfulWork_ += launches_.work() - before;
  keep(result, open);
  const SharedLayout layout = layoutOf(launch.model);
  for (const StoreKey& key : open) {
    stores_[key].work += launches_.work() - before;
    stores_[key].layouts.insert(layout);
  }
  const std::set<Location> barriers = barriersOf(launch.model);
  if (!barriers_) barriers_ = barriers;
  std::erase_if(*barriers_, [&](const Location& at) { return !barriers.contains(at); });
  for (SeenRace& race : result.races) {
    if (StoreReport* listed = storeAt(race.store, report); listed != nullptr && isProved(*listed)) {
      dispute(race, assumptionsBehind(*listed, verdict, launch.model), *listed, report);
    } else {
      addRace(std::move(race), report);
    }
  }
  if (!result.divergence || llvm::any_of(report.findings, isDivergence)) return;
  result.divergence->kernel = report.name;
  report.findings.push_back(std::move(*result.divergence));
}

bool KernelTests::runGuess(const LoweredLaunch& launch, bool hasGuessedSizes,
                           const KernelReport& report) {
  LaunchResult result = launches_.test(launch, report, openStoresOf(report));
  if (llvm::any_of(result.races, std::mem_fn(&SeenRace::overruns)))
    result.failure = "the template arguments that were guessed make an array too small";
  if (result.failure.empty()) {
    guesses_.push_back(std::move(result));
    hasGuessedSizes_ |= hasGuessedSizes;
    return true;
  }
  for (const StoreReport& store : report.stores) stores_[keyOf(store)].failure = result.failure;
  return false;
}

GuessNeed KernelTests::wantsGuess(const KernelReport& report) const {
  // A race that one guess has cost the budget to find counts only with a second.
  if (guesses_.size() == 1 && llvm::any_of(guesses_[0].races, isAlarm)) return GuessNeed::Any;
  if (!hasBudget() || guesses_.size() >= kMostGuesses) return GuessNeed::None;
  if (guesses_.size() < kLeastGuesses) return GuessNeed::Any;
  const auto isReached = [&](const StoreKey& key) {
    return llvm::any_of(guesses_, [&](const auto& guess) { return guess.reached.contains(key); });
  };
  return llvm::all_of(openStoresOf(report), isReached) ? GuessNeed::None : GuessNeed::OtherCode;
}

void KernelTests::noteRaces(const KernelReport& report) {
  for (const StoreReport& store : report.stores) {
    if (store.storeClass <= StoreClass::Undecided) continue;
    std::optional<Level>& worst = stores_[keyOf(store)].race;
    worst = worst.value_or(Level::Note);
    for (const Finding& finding : report.findings) {
      if (storeOf(finding) == store.location) worst = std::max(*worst, finding.level);
    }
  }
}

void KernelTests::settleGuesses(KernelReport& report) {
  if (guesses_.empty()) return;
  // Other guesses may have failed only because their arguments do not fit.
  for (auto& [key, record] : stores_) record.failure.clear();
  const std::set<StoreKey> open = openStoresOf(report);
  for (const LaunchResult& guess : guesses_) {
    keep(guess, open);
    for (const SeenRace& race : guess.races) {
      const auto isDecided = [&](const StoreReport& store) {
        return store.location == race.store.location && !isUndecided(store);
      };
      if (isInAll(race, guesses_) && !mayComeFromGuess(race.store.storeClass, hasGuessedSizes_) &&
          llvm::none_of(report.stores, isDecided)) {
        addRace(race, report);
      } else if (race.store.storeClass != StoreClass::BenignSameValue) {
        stores_[keyOf(race.store)].doubt =
            "it races under some of the template arguments that were guessed";
        hasRunAll_ = false;
      }
    }
  }
  guesses_.clear();
}

/// A call that the prover could not follow is listed too, and is no safer than what it leads to.
void KernelTests::doubtCallsOfFaults(const KernelReport& report) {
  for (const StoreReport& store : report.stores) {
    if (store.storeClass <= StoreClass::Undecided && recordOf(store).doubt.empty()) continue;
    for (StoreKey call = keyOf(store); !call.second.empty();) {
      call.first = call.second.back();
      call.second.pop_back();
      const auto listed = stores_.find(call);
      if (listed != stores_.end() && listed->second.doubt.empty())
        listed->second.doubt = "a store that it leads to may race";
    }
  }
}

void KernelTests::settle(StoreReport& store) const {
  const Record& record = recordOf(store);
  if (record.isExcluded || store.reason == record.doubt) return;
  if (!record.doubt.empty()) {
    store.reason += "; " + record.doubt;
  } else if (record.race) {
    store.reason += "; it races in that launch";
  } else if (!record.failure.empty()) {
    store.reason += "; " + record.failure;
  } else if (record.isReached) {
    store.storeClass = StoreClass::Tested;
    store.reason = "not proved: " + store.reason;
  } else if (record.attempts > 0) {
    store.reason += "; no run of the executor reached it";
  }
}

void KernelTests::conclude(KernelReport& report) {
  settleGuesses(report);
  doubtCallsOfFaults(report);
  for (StoreReport& store : report.stores) {
    if (isUndecided(store)) settle(store);
  }
  report.runs = runs_;
  if (hasRunAll_ && !runs_.empty()) takeBackLoss(report);
}

}  // namespace crl::executor
