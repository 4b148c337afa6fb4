#include "executor/launch_tests.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include "executor/code/program_slice.h"
#include "executor/gpu/limits.h"
#include "executor/witnesses.h"
#include "model/rewrite.h"

namespace crl::executor {
namespace {

using Stores = llvm::SmallVector<const StoreReport*, 1>;

/// The stores of the report that one site makes.
struct SiteStores {
  Stores exact;   ///< Those that are reached by the same calls.
  Stores others;  ///< Those of the same statement.

  const Stores& likely() const { return exact.empty() ? others : exact; }
};

std::vector<SiteStores> storesBySite(DeviceCode& code, const KernelReport& report) {
  std::map<Location, Stores> listed;
  for (const StoreReport& store : report.stores) listed[store.location].push_back(&store);
  std::vector<SiteStores> sites(code.program.sites.size());
  for (const auto [site, stores] : llvm::enumerate(sites)) {
    const Instruction& instruction = code.program.code[code.program.sites[site].at];
    if (instruction.op == Op::Leave ||
        (instruction.op == Op::Effect &&
         code.program.effects[instruction.index].kind == EffectKind::Load))
      continue;
    // The prover takes some calls of the user's helpers for stores of their own.
    for (const llvm::DILocation* place = code.placeOf(site);
         place != nullptr && stores.exact.empty(); place = place->getInlinedAt()) {
      const bool isInnermost = stores.others.empty();
      for (const SourceMap::Statement& statement : code.sources.statementsAt(*place)) {
        const auto found = listed.find(statement.location);
        for (const StoreReport* store : found != listed.end() ? found->second : Stores()) {
          if (code.sources.isReachedVia(*place, store->via)) stores.exact.push_back(store);
          if (isInnermost) stores.others.push_back(store);
        }
      }
    }
    // A function that is not inlined does not show who calls it, but there may be only one way.
    if (stores.exact.empty() && stores.others.size() == 1 &&
        code.program.sites[site].origin->getFunction()->getCallingConv() !=
            llvm::CallingConv::PTX_Kernel)
      stores.exact = stores.others;
  }
  return sites;
}

/// Where the `open` stores go, as far as the model shows it.
std::set<Space> spacesOf(const std::set<StoreKey>& open, const KernelModel& model) {
  std::set<Space> spaces;
  std::set<StoreKey> unknown = open;
  for (const crl::Access& access : model.accesses) {
    const StoreKey key{model.sites[access.site].location, model.sites[access.site].via};
    if (!access.writes || !open.contains(key)) continue;
    spaces.insert(model.objects[access.object].space);
    unknown.erase(key);
  }
  if (open.empty() || !unknown.empty() || !model.gap.empty()) return {Space::Shared, Space::Global};
  return spaces;
}

/// As in a `LaunchSpace`, a pointer into no known object has a buffer of its own.
std::vector<BufferNumbers> buffersOf(const ShownLaunch& launch) {
  Terms known;
  std::vector<BufferNumbers> buffers;
  for (const Value& argument : launch.arguments) {
    BufferNumbers& numbers = buffers.emplace_back();
    for (const Cell& cell : argument) {
      for (const Term object : collect(cell.term, Role::Address)) {
        numbers.push_back(llvm::find(known, object) - known.begin());
        if (numbers.back() == known.size()) known.push_back(object);
      }
    }
    if (!numbers.empty()) continue;
    numbers.push_back(known.size());
    known.emplace_back();
  }
  return buffers;
}

/// Adds the reads that surely go to a buffer which one of the `sites` writes.
void addRivals(const Program& program, llvm::ArrayRef<BufferNumbers> buffers,
               std::vector<bool>& sites) {
  if (program.functions.size() > 1) return;
  const std::vector<MemoryUse> uses = memoryUsesOf(program, buffers);
  const auto sole = [](const MemorySet& memory) {
    return memory.count() == 1 ? memory & memoryOfAllThreads() : MemorySet();
  };
  MemorySet written;
  for (const auto [effect, use] : llvm::zip_equal(program.effects, uses)) {
    if (sites[effect.site]) written |= sole(use.writes);
  }
  for (const auto [effect, use] : llvm::zip_equal(program.effects, uses)) {
    if ((sole(use.reads) & written).any()) sites[effect.site] = true;
  }
}

/// Only the whole program can tell what a fault does.
bool showsFault(const Judgement& judgement, const Search& search) {
  return !judgement.doubts.empty() || !judgement.confirmedRaces.empty() ||
         llvm::any_of(search.trials(), [](const Trial& trial) {
           return trial.outcome.divergence || trial.outcome.ending == RunOutcome::kStuck;
         });
}

bool racesAt(std::uint32_t site, const Search& search) {
  return llvm::any_of(search.trials(), [&](const Trial& trial) {
    return trial.isValid() && llvm::any_of(trial.outcome.races, [&](const Race& race) {
             return race.earlier.site == site || race.later.site == site;
           });
  });
}

/// A slice gets further for the same work, so it may meet a fault that the whole program does not.
void keepDoubts(const Judgement& ofSlice, const Search& whole, Judgement& judgement) {
  const auto doubt = [&](std::uint32_t site) {
    if (!racesAt(site, whole))
      judgement.doubts.try_emplace(site, "it may race in a run that was too long to make whole");
  };
  llvm::for_each(llvm::make_first_range(ofSlice.doubts), doubt);
  llvm::for_each(llvm::make_first_range(ofSlice.confirmedRaces), doubt);
}

void addRace(const ConfirmedRace& confirmed, const Stores& listed, DeviceCode& code,
             Witnesses& witnesses, LaunchResult& result) {
  const Access& access = confirmed.clash.store();
  crl::Site place = code.sources.describe(code.placeOf(access.site), access.writes);
  if (!listed.empty()) {
    const StoreReport& store =
        **std::ranges::max_element(listed, {}, [](auto* s) { return s->via.size(); });
    if (place.location != store.location || place.via != store.via)
      place = {store.location, store.via, store.text};
  }
  if (place.location.line == 0) {
    result.failure = "the executor has seen a race in library code";
    return;
  }
  const llvm::DILocation* at = code.placeOf(access.site);
  const SourceMap::Statement* statement =
      at != nullptr ? code.sources.accessAt(*at, true) : nullptr;
  const bool isInLibrary = statement != nullptr && llvm::isa<clang::CallExpr>(statement->node);
  Finding finding = witnesses.findingOf(confirmed, place);
  result.races.push_back({{place.location, place.via, finding.harm, place.text},
                          std::move(finding),
                          confirmed.mayBreak,
                          isInLibrary,
                          overruns(*confirmed.clash.race)});
}

LaunchResult resultOf(const Judgement& judgement, llvm::ArrayRef<SiteStores> sites,
                      DeviceCode& code, const KernelModel& model) {
  LaunchResult result{.failure = judgement.failure};
  for (const auto& [site, doubt] : judgement.doubts) {
    for (const StoreReport* store : sites[site].likely()) result.doubts[keyOf(*store)] = doubt;
    // Nothing lists this store, so the kernel's other stores have to carry the doubt.
    if (sites[site].likely().empty()) result.failure = "a store of library code in it may race";
  }
  Witnesses witnesses(code, model);
  const bool statesContents = llvm::any_of(model.objects, std::mem_fn(&Object::hasNoDuplicates));
  for (const auto& [site, confirmed] : judgement.confirmedRaces) {
    if (!statesContents || !confirmed.dependsOnData) {
      addRace(confirmed, sites[site].exact, code, witnesses, result);
      continue;
    }
    for (const StoreReport* store : sites[site].likely())
      result.doubts[keyOf(*store)] = "the executor's runs do not keep to 'no-duplicates'";
  }
  for (const auto [stores, isReached] : llvm::zip_equal(sites, judgement.isReached)) {
    if (isReached && result.failure.empty())
      for (const StoreReport* store : stores.exact) result.reached.insert(keyOf(*store));
  }
  // What follows from a race is no fault of its own.
  if (judgement.divergent != nullptr &&
      (!judgement.divergent->outcome.divergence->hangs || llvm::none_of(result.races, isAlarm)))
    result.divergence = witnesses.findingOfDivergence(*judgement.divergent);
  return result;
}

}  // namespace

void LaunchTests::compile(const clang::FunctionDecl& instance, const KernelReport& report) {
  std::set<Location> marked;
  for (const StoreReport& store : report.stores) {
    if (store.storeClass == StoreClass::Undecided) marked.insert(store.location);
  }
  if (instance_ == &instance && std::ranges::includes(marked_, marked)) return;
  if (std::exchange(instance_, &instance) != &instance) marked_.clear();
  marked_.merge(marked);
  results_.clear();
  code_ = DeviceCode::emit(instance, census_, *unit_.sema, marked_, emitted_);
  work_ += limits::kWorkPerEmittedInstruction * (code_ ? code_->emittedInstructions : 1);
}

LaunchResult LaunchTests::test(const LoweredLaunch& launch, const KernelReport& report,
                               const std::set<StoreKey>& open) {
  compile(launch.instance, report);
  if (!code_) return {.failure = "Clang cannot compile it for the executor"};
  launch.model.pool->renewWork();
  const LaunchSpace space(launch.shown, launch.model, launch.instance, *code_, layouts_);
  const auto [entry, isNew] = results_.try_emplace({usualLaunchIn(space), open});
  if (!isNew) {
    work_ += limits::kWorkPerSample + space.work();
    return entry->second;
  }

  const std::vector<SiteStores> sites = storesBySite(*code_, report);
  const std::set<Space> spaces = spacesOf(open, launch.model);
  const auto isOpen = [&](const StoreReport* store) { return open.contains(keyOf(*store)); };
  std::vector<bool> judged;
  Goals goals{.needsTwoBlocks = spaces.contains(Space::Global)};
  for (const auto [stores, site] : llvm::zip_equal(sites, code_->program.sites)) {
    judged.push_back(stores.likely().empty() || llvm::any_of(stores.likely(), isOpen));
    // A store is not tested well before the accesses that it might meet have run.
    goals.sites.push_back(llvm::any_of(stores.exact, isOpen) ||
                          (spaces.contains(Space::Shared) && accessesSharedMemory(site)));
  }
  const std::vector<BufferNumbers> buffers = buffersOf(launch.shown);
  addRivals(code_->program, buffers, goals.sites);
  const std::optional<Program> slice = sliceOf(code_->program, judged, goals.sites, buffers);
  std::deque<Search> searches;
  const auto explore = [&](const Program& program) {
    Search& search = searches.emplace_back(program, space, goals);
    search.explore();
    Judgement judgement = judge(search, program, space, judged);
    work_ += search.work();
    return judgement;
  };
  Judgement judgement = explore(slice ? *slice : code_->program);
  if (slice && showsFault(judgement, searches.back())) {
    const Judgement ofSlice = std::exchange(judgement, explore(code_->program));
    keepDoubts(ofSlice, searches.back(), judgement);
  }
  work_ += space.work();
  LaunchResult& result = entry->second = resultOf(judgement, sites, *code_, launch.model);
  for (const Trial& trial : searches.back().trials()) {
    if (trial.isWhole) result.runs.push_back(Witnesses::describe(trial));
  }
  return result;
}

}  // namespace crl::executor
