#include "executor/kernel_tests.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "executor/code/symbols.h"
#include "executor/gpu/limits.h"
#include "executor/witnesses.h"

namespace crl::executor {
namespace {

/// In how many launches a store is looked for, once the kernel's first budget is spent.
constexpr int kAttemptsAtOneStore = 2;
/// The report shows what was tried, and a kernel can have hundreds of runs.
constexpr std::size_t kRunsListed = 12;

using Stores = llvm::SmallVector<const StoreReport*, 1>;

/// For each site, the stores of the report that it makes. With `exactly`, by the same calls.
std::vector<Stores> storesBySite(DeviceCode& code, const KernelReport& report, bool exactly) {
  std::map<Location, Stores> listed;
  for (const StoreReport& store : report.stores) listed[store.location].push_back(&store);
  std::vector<Stores> stores(code.program.sites.size());
  for (std::uint32_t site = 0; site < stores.size(); ++site) {
    const Instruction& instruction = code.program.code[code.program.sites[site].at];
    if (instruction.op == Op::Leave ||
        (instruction.op == Op::Effect &&
         code.program.effects[instruction.index].kind == EffectKind::Load))
      continue;
    // The prover takes some calls of the user's helpers for stores of their own.
    for (const llvm::DILocation* place = code.placeOf(site);
         place != nullptr && stores[site].empty(); place = place->getInlinedAt()) {
      for (const SourceMap::Statement& statement : code.sources.statementsAt(*place)) {
        const auto found = listed.find(statement.location);
        for (const StoreReport* store : found != listed.end() ? found->second : Stores()) {
          if (!exactly || code.sources.isReachedVia(*place, store->via))
            stores[site].push_back(store);
        }
      }
    }
  }
  return stores;
}

/// A store is not tested well before the reads that it might meet have run.
bool readsSharedMemory(const Site& site) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(site.origin);
  return load != nullptr && llvm::getUnderlyingObject(load->getPointerOperand())
                                    ->getType()
                                    ->getPointerAddressSpace() == kSharedSpace;
}

bool isDivergence(const Finding& finding) { return !finding.other; }

bool isProved(const StoreReport& store) { return store.storeClass < StoreClass::Tested; }

}  // namespace

KernelTests::~KernelTests() = default;

bool KernelTests::isOpen(const StoreReport& store) const {
  return store.storeClass == StoreClass::Undecided || (audits_ && isProved(store));
}

bool KernelTests::isWorthRunning(const KernelReport& report) const {
  if (unit_.sema == nullptr || work_ > limits::kWorkPerKernel) return false;
  if (work_ < limits::kWorkOnAllLaunches && report.status == KernelStatus::Partial) return true;
  return llvm::any_of(report.stores, [&](const StoreReport& store) {
    if (!isOpen(store)) return false;
    const Key key{store.location, store.via};
    const auto tried = attempts_.find(key);
    return work_ < limits::kWorkOnAllLaunches ||
           (!reached_.contains(key) &&
            (tried == attempts_.end() || tried->second < kAttemptsAtOneStore));
  });
}

KernelTests::Result KernelTests::test(const clang::FunctionDecl& instance, const ShownLaunch& shown,
                                      const KernelModel& model, const KernelReport& report) {
  std::set<Location> marked;
  for (const StoreReport& store : report.stores) {
    if (store.storeClass == StoreClass::Undecided) marked.insert(store.location);
  }
  if (emitted_ != &instance || !std::ranges::includes(marked_, marked)) {
    emitted_ = &instance;
    marked_ = std::move(marked);
    results_.clear();
    code_ = DeviceCode::emit(instance, *unit_.sema, marked_);
    work_ += limits::kWorkPerEmittedInstruction * (code_ ? code_->emittedInstructions : 1);
  }
  if (!code_) return {.failure = "Clang cannot compile it for the executor"};
  const std::vector<Stores> exact = storesBySite(*code_, report, true);
  std::vector<Stores> stores = storesBySite(*code_, report, false);
  std::vector<bool> wanted;
  for (auto [any, some] : llvm::zip(stores, exact)) {
    if (!some.empty()) any = some;
    wanted.push_back(any.empty() || llvm::any_of(any, [&](auto* store) { return isOpen(*store); }));
  }
  std::vector<bool> listed(wanted.size());
  for (std::size_t site = 0; site < listed.size(); ++site)
    listed[site] =
        (wanted[site] && !exact[site].empty()) || readsSharedMemory(code_->program.sites[site]);

  model.pool->renewWork();
  const LaunchSpace space(shown, model, instance, *code_, layouts_);
  Search search(code_->program, space, listed);
  std::vector<std::uint64_t> key = search.usualLaunch();
  key.insert(key.end(), wanted.begin(), wanted.end());
  if (const auto known = results_.find(key); known != results_.end()) return known->second;
  search.explore();
  const Judgement judgement = judge(search, code_->program, space, wanted);
  work_ += search.work();

  Result result{.failure = judgement.failure};
  for (const Trial& trial : search.trials()) {
    if (trial.isWhole) result.runs.push_back(Witnesses::describe(trial));
  }
  Witnesses witnesses(*code_, model);
  for (std::uint32_t site = 0; site < stores.size(); ++site) {
    for (const StoreReport* store : exact[site]) {
      if (judgement.isReached[site] && result.failure.empty())
        result.reached.insert({store->location, store->via});
    }
    const auto doubt = judgement.doubts.find(site);
    const auto conviction = judgement.convictions.find(site);
    for (const StoreReport* store : doubt != judgement.doubts.end() ? stores[site] : Stores())
      result.doubts[{store->location, store->via}] = doubt->second;
    // Nothing lists this store, so the kernel's other stores have to carry the doubt.
    if (doubt != judgement.doubts.end() && stores[site].empty())
      result.failure = "a store of library code in it may race";
    if (conviction == judgement.convictions.end()) continue;
    crl::Site place =
        code_->sources.describe(code_->placeOf(site), conviction->second.clash.store().writes);
    if (!exact[site].empty()) {
      const StoreReport& store =
          **std::ranges::max_element(exact[site], {}, [](auto* s) { return s->via.size(); });
      place = {store.location, store.via, store.text};
    }
    if (place.location.line == 0) {
      result.failure = "the executor has seen a race in library code";
      continue;
    }
    Finding finding = witnesses.findingOf(conviction->second, place);
    result.races.emplace_back(StoreReport{place.location, place.via, finding.harm, place.text},
                              std::move(finding));
  }
  // What follows from a race is no fault of its own.
  const auto isAlarm = [](const auto& race) { return race.second.level != Level::Note; };
  if (judgement.divergent != nullptr &&
      (!judgement.divergent->outcome.divergence->hangs || llvm::none_of(result.races, isAlarm)))
    result.divergence = witnesses.findingOfDivergence(*judgement.divergent);
  return results_[key] = result;
}

void KernelTests::keep(const Result& result, const KernelReport& report) {
  reached_.insert(result.reached.begin(), result.reached.end());
  doubts_.insert(result.doubts.begin(), result.doubts.end());
  hasRunAll_ &= result.failure.empty();
  for (const StoreReport& store : report.stores) {
    if (!isOpen(store)) continue;
    ++attempts_[{store.location, store.via}];
    if (!result.failure.empty()) failures_[{store.location, store.via}] = result.failure;
  }
  for (const std::string& run : result.runs) {
    if (runs_.size() < kRunsListed && !llvm::is_contained(runs_, run)) runs_.push_back(run);
  }
}

void KernelTests::addRaces(std::vector<std::pair<StoreReport, Finding>> races,
                           KernelReport& report) {
  for (auto& [raced, finding] : races) {
    const auto listed = llvm::find_if(report.stores, [&](const StoreReport& s) {
      return s.location == raced.location && s.via == raced.via;
    });
    if (listed != report.stores.end() && isProved(*listed)) {
      if (diverges_ || raced_.contains({raced.location, raced.via})) continue;
      // A run keeps to neither of these assumptions, and a note rests on contents that they may
      // rule out.
      const auto isAssumed = [&](Assumption name) {
        return llvm::StringRef(listed->reason).contains(nameOf(name));
      };
      if (finding.level == Level::Note || isAssumed(Assumption::Layout) ||
          isAssumed(Assumption::SortedOffsets))
        continue;
      const std::string message = "the prover has cleared '" + raced.text + "' in kernel '" +
                                  report.name + "', but " + finding.notes.front().message +
                                  ", with " + describeLaunch(finding.witness);
      if (audits_) report.disagreements.push_back({raced.location, message});
      doubts_[{raced.location, raced.via}] = listed->reason =
          "the executor has seen a race where the prover has found none";
      listed->storeClass = StoreClass::Undecided;
      continue;
    }
    if (listed != report.stores.end() && listed->storeClass > StoreClass::Undecided &&
        listed->storeClass >= raced.storeClass)
      continue;
    // That the values were equal in some runs proves nothing.
    if (raced.storeClass == StoreClass::BenignSameValue) {
      if (listed == report.stores.end()) continue;
    } else if (listed != report.stores.end()) {
      *listed = raced;
    } else {
      report.stores.push_back(raced);
    }
    const auto isTold = [&](const Finding& other) {
      return other.rule == finding.rule && other.level >= finding.level &&
             other.other == finding.location && finding.other == other.location &&
             other.location != finding.location;
    };
    finding.kernel = report.name;
    if (llvm::none_of(report.findings, isTold)) report.findings.push_back(std::move(finding));
  }
}

void KernelTests::run(const clang::FunctionDecl& instance, const ShownLaunch& shown,
                      const KernelModel& model, KernelReport& report) {
  Result result = test(instance, shown, model, report);
  keep(result, report);
  addRaces(std::move(result.races), report);

  if (!result.divergence || llvm::any_of(report.findings, isDivergence)) return;
  result.divergence->kernel = report.name;
  report.findings.push_back(std::move(*result.divergence));
}

bool KernelTests::runGuess(const clang::FunctionDecl& instance, const ShownLaunch& shown,
                           const KernelModel& model, const KernelReport& report) {
  Result result = test(instance, shown, model, report);
  if (result.failure.empty()) {
    guesses_.push_back(std::move(result));
    return true;
  }
  for (const StoreReport& store : report.stores)
    failures_[{store.location, store.via}] = result.failure;
  return false;
}

void KernelTests::noteRaces(const KernelReport& report) {
  for (const StoreReport& store : report.stores) {
    if (store.storeClass <= StoreClass::Undecided) continue;
    doubts_.try_emplace({store.location, store.via}, "it races in that launch");
    raced_.insert({store.location, store.via});
  }
  diverges_ |= llvm::any_of(report.findings, isDivergence);
}

void KernelTests::conclude(KernelReport& report) {
  if (!guesses_.empty()) failures_.clear();
  for (Result& guess : guesses_) {
    keep(guess, report);
    for (const auto& [store, finding] : guess.races) {
      const Key key{store.location, store.via};
      const auto agrees = [&](const Result& other) {
        return llvm::any_of(other.races, [&](const auto& race) {
          return race.first.location == store.location && race.first.storeClass == store.storeClass;
        });
      };
      const auto reaches = [&](const Result& other) {
        return other.reached.contains(key) || agrees(other);
      };
      const bool isInAll = llvm::count_if(guesses_, agrees) == llvm::count_if(guesses_, reaches) &&
                           llvm::count_if(guesses_, agrees) > 1;
      const auto isDecided = [&](const StoreReport& s) {
        return s.location == store.location && s.storeClass != StoreClass::Undecided;
      };
      // Arguments that do not fit each other make threads overwrite each other's stores.
      if (isInAll && store.storeClass <= StoreClass::MissingSync &&
          store.storeClass != StoreClass::WordWidthSafe &&
          llvm::none_of(report.stores, isDecided)) {
        addRaces({{store, finding}}, report);
      } else {
        doubts_[key] = "it races under some of the template arguments that were guessed";
        hasRunAll_ = false;
      }
    }
  }
  guesses_.clear();
  for (StoreReport& store : report.stores) {
    if (store.storeClass != StoreClass::Undecided) continue;
    const Key key{store.location, store.via};
    if (const auto doubt = doubts_.find(key); doubt != doubts_.end()) {
      if (!doubt->second.empty() && store.reason != doubt->second)
        store.reason += "; " + doubt->second;
    } else if (const auto failure = failures_.find(key); failure != failures_.end()) {
      store.reason += "; " + failure->second;
    } else if (reached_.contains(key)) {
      store.storeClass = StoreClass::Tested;
      store.reason = "not proved: " + store.reason;
    } else if (attempts_.contains(key)) {
      store.reason += "; no run of the executor reached it";
    }
  }
  report.runs = runs_;
  const auto isUndecided = [](const StoreReport& store) {
    return store.storeClass == StoreClass::Undecided;
  };
  if (report.status != KernelStatus::Partial || report.loss == Loss::ParseError || runs_.empty() ||
      !hasRunAll_)
    return;
  // All of its code has been run, so nothing is lost but the stores that say so themselves.
  report.loss = Loss::None;
  if (llvm::any_of(report.stores, isUndecided)) return;
  report.status = KernelStatus::Analysed;
  report.reason.clear();
}

}  // namespace crl::executor
