#include "analysis/store_classes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/access_groups.h"
#include "analysis/races/divergence.h"
#include "analysis/races/hazards.h"
#include "analysis/races/witness.h"
#include "model/limits.h"

namespace crl {
namespace {

class StoreClassifier {
 public:
  StoreClassifier(const KernelModel& model, const std::vector<Dependence>& dependences,
                  Solver& solver, EarlierVerdicts& earlier)
      : model_(model),
        solver_(solver),
        earlier_(earlier),
        hazards_(model, dependences, solver),
        inOneBlock_(model, solver, Pairing::OneBlock),
        inTwoBlocks_(model, solver, Pairing::TwoBlocks) {
    if (llvm::any_of(model.accesses, std::mem_fn(&Access::isAsync)))
      inOneThread_.emplace(model, solver, Pairing::OneThread);
  }

  KernelVerdict run() {
    for (const Access& access : model_.accesses) {
      if (!access.writes) continue;
      SiteState& state = sites_[access.site];
      StoreVerdict& verdict = state.verdict;
      verdict.site = access.site;
      const Assumptions& assumptions = model_.sites[access.site].assumptions;
      verdict.assumptions.insert(assumptions.begin(), assumptions.end());
      if (state.earlier == nullptr) state.earlier = &earlier_.of(model_, access.site);
      if (const auto& reason = state.earlier->undecidedBecause) leaveUndecided(access, *reason);
      if (access.isAtomic()) verdict.storeClass = std::max(verdict.storeClass, StoreClass::Atomic);
      if (model_.unreliable) leaveUndecided(access, model_.gap);
      if (const std::string& use = model_.objects[access.object].remoteUse; !use.empty())
        leaveUndecided(access, use);
    }
    KernelVerdict result{.assumptions = model_.assumptions};
    if (!model_.unreliable) {
      // Shared memory has the simpler indices, so it goes first while the budget is whole.
      const auto byObject = groupAccesses(model_);
      for (const Space space : {Space::Shared, Space::Global}) {
        for (const auto [object, groups] : llvm::zip(model_.objects, byObject)) {
          if (object.space == space) pairUp(groups);
        }
      }
      if (pairs_ > limits::kPairsPerKernel) pairUpdatesWithThemselves();
      doubtUnusedDimensions();
      findDivergentBarriers(inOneBlock_.order.pair, inTwoBlocks_.order.pair, solver_, result);
    }
    for (auto& [site, state] : sites_) {
      conclude(state);
      if (state.verdict.storeClass == StoreClass::Undecided) result.passedLimit = passedLimit();
      result.assumptions.insert(state.verdict.assumptions.begin(), state.verdict.assumptions.end());
      result.stores.push_back(std::move(state.verdict));
    }
    return result;
  }

 private:
  /// Those about one pairing of threads.
  struct Queries {
    Queries(const KernelModel& model, Solver& solver, Pairing pairing)
        : order(model, solver, pairing), queries(order, solver) {}
    HappensBefore order;
    RaceQueries queries;
  };

  struct SiteState {
    StoreVerdict verdict;
    RaceEvidence race;  ///< Of the worst conflict.
    EarlierVerdicts::Store* earlier = nullptr;
  };

  void leaveUndecided(const Access& store, const std::string& reason) {
    StoreVerdict& verdict = sites_[store.site].verdict;
    if (verdict.storeClass != StoreClass::Undecided) verdict.reason = reason;
    verdict.storeClass = StoreClass::Undecided;
  }

  bool hasCertainRace(const Access& store, const Access& other) {
    const auto& races = sites_[store.site].earlier->certainRaces;
    return !races.empty() && races.contains(EarlierVerdicts::pairOf(model_, store, other));
  }

  /// Once work has been in vain, the rest goes to the stores that can still be proved.
  bool isGivenUp(const Access& access) {
    if (!access.writes) return true;
    const SiteState& state = sites_[access.site];
    return state.verdict.storeClass == StoreClass::Undecided &&
           (solver_.isThrottled() || (state.earlier->undecidedBecause && solver_.hasFailed()));
  }

  bool isSettled(const AccessGroup& stores, const AccessGroup& others) {
    // This one query is cheap, and finds the instance whose tile does not fit its block.
    const bool isTileWithItself =
        &stores == &others && model_.objects[stores.hull.object].space == Space::Shared;
    return llvm::all_of(stores.members, [&](const Access* store) {
      return (isGivenUp(*store) && !isTileWithItself) ||
             llvm::all_of(others.members,
                          [&](const Access* other) { return hasCertainRace(*store, *other); });
    });
  }

  bool isExhausted() const {
    return pairs_ > limits::kPairsPerKernel || model_.pool->isExhausted();
  }

  std::string passedLimit() const {
    if (isExhausted()) return "it has too many pairs of accesses";
    return solver_.isExhausted() ? "its accesses take the solver too much work" : "";
  }

  void pairUp(const std::vector<AccessGroup>& groups) {
    const std::vector<AccessFamily> families = familiesOf(groups, model_);
    for (const AccessFamily& stores : families) {
      if (!stores.whole(0).writes) continue;
      for (const AccessFamily& others : families) {
        if (isExhausted()) break;
        if (others.whole(1).writes && &others < &stores) continue;
        examine(stores, others, inOneBlock_.queries);
        if (stores.whole(0).isAsync() || others.whole(1).isAsync())
          examine(stores, others, inOneThread_->queries);
        if (model_.objects[stores.whole(0).object].space == Space::Global)
          examine(stores, others, inTwoBlocks_.queries);
      }
      if (!isExhausted()) continue;
      for (const AccessGroup* group : stores.groups) {
        for (const Access* store : group->members)
          leaveUndecided(*store, "the kernel has too many pairs of accesses");
      }
    }
  }

  /// Past the limit, an update that has met only reads so far would get too mild a class.
  void pairUpdatesWithThemselves() {
    for (const Access& store : model_.accesses) {
      if (!store.writes || !hazards_.dependenceOf(store).valueFromOld) continue;
      if (model_.pool->isExhausted()) return;
      judge(store, store, inOneBlock_.queries);
      if (model_.objects[store.object].space == Space::Global)
        judge(store, store, inTwoBlocks_.queries);
    }
  }

  /// Code that is not followed may read the ids that the kernel seems to ignore.
  void doubtUnusedDimensions() {
    const auto opaque = std::ranges::find(model_.syncs, SyncKind::Opaque, &Sync::kind);
    if (opaque == model_.syncs.end()) return;
    std::set<int> objects;
    for (const Access& access : model_.accesses) {
      // With no block id in sight, anything that such code gives may stand for one.
      const bool mayChooseBlock =
          !model_.blockAxisUsed[0] && model_.objects[access.object].space == Space::Global &&
          (access.offset.has(kWritten) || access.guard.has(kUnknown | kWritten));
      if (access.offset.has(kUnknown) || mayChooseBlock) objects.insert(access.object);
    }
    for (const Access& store : model_.accesses) {
      if (!store.writes || !objects.contains(store.object)) continue;
      const StoreVerdict& verdict = sites_[store.site].verdict;
      if (verdict.storeClass < StoreClass::Tested &&
          verdict.assumptions.contains(Assumption::UnusedDimension))
        leaveUndecided(store, "it depends on which ids " + opaque->reason + " reads");
    }
  }

  /// What `layout` says of a stride that an index multiplies need not hold of a constant multiple.
  /// So the same assumptions have to part the first group from the nearest and the farthest.
  static bool holdsForGroups(const Assumptions& used, const AccessFamily& stores,
                             const AccessFamily& others, RaceQueries& queries) {
    if (used.empty()) return true;
    if (stores.strides != 1 || others.strides != 1) return false;
    Assumptions byGroups;
    return llvm::all_of(std::array{others.groups[0], others.groups[1], others.groups.back()},
                        [&](const AccessGroup* other) {
                          return queries.areApart(stores.groups[0]->whole(), other->whole(),
                                                  byGroups);
                        }) &&
           std::ranges::includes(byGroups, used);
  }

  void noteAssumptions(const AccessGroup& group, const Assumptions& used) {
    if (!group.hull.writes || used.empty()) return;
    for (const Access* member : group.members)
      sites_[member->site].verdict.assumptions.insert(used.begin(), used.end());
  }

  void examine(const AccessFamily& stores, const AccessFamily& others, RaceQueries& queries) {
    Assumptions used;
    if (stores.groups.size() * others.groups.size() > 1 &&
        queries.areApart(stores.whole(0), others.whole(1), used) &&
        holdsForGroups(used, stores, others, queries)) {
      for (const AccessGroup* group :
           llvm::concat<const AccessGroup* const>(stores.groups, others.groups))
        noteAssumptions(*group, used);
      return;
    }
    for (const AccessGroup* group : stores.groups) {
      for (const AccessGroup* other : others.groups) {
        if (isExhausted()) return;
        if (&stores != &others || group <= other) examine(*group, *other, queries);
      }
    }
  }

  void examine(const AccessGroup& stores, const AccessGroup& others, RaceQueries& queries) {
    const bool inOneBlock = queries.pair.inOneBlock;
    if (stores.hull.isAtomic() &&
        hazards_.areCompatible(*stores.members[0], *others.members[0], inOneBlock) &&
        others.members.size() == 1) {
      return;
    }
    if (isSettled(stores, others) && isSettled(others, stores)) return;
    Assumptions used;
    ++pairs_;
    if (!isExhausted() && queries.areApart(stores.whole(), others.whole(), used)) {
      noteAssumptions(stores, used);
      noteAssumptions(others, used);
      return;
    }
    for (const Access* store : stores.members) {
      for (const Access* other : others.members) {
        if (isExhausted()) break;
        judge(*store, *other, queries);
        if (other->writes && &stores != &others) judge(*other, *store, queries);
      }
    }
  }

  void judge(const Access& store, const Access& other, RaceQueries& queries) {
    SiteState& state = sites_[store.site];
    if (hasCertainRace(store, other) ||
        hazards_.areCompatible(store, other, queries.pair.inOneBlock)) {
      return;
    }
    ++pairs_;
    StoreVerdict& verdict = state.verdict;
    PairVerdict judgement = hazards_.judge(store, other, queries, verdict.assumptions);
    const RaceEvidence& race = judgement.race;
    if (race.outcome == Outcome::Impossible) return;
    if (race.outcome == Outcome::Unknown) {
      if (!judgement.isHarmless) return leaveUndecided(store, race.reason);
      verdict.storeClass = std::max(verdict.storeClass, StoreClass::BenignSameValue);
      return;
    }
    Conflict conflict{.hazard = judgement.hazard,
                      .store = &store,
                      .other = &other,
                      .certainty = race.certainty,
                      .keptApartByData = judgement.keptApartByData,
                      .acrossIterations = race.acrossIterations,
                      .hasChangedFlag = hazards_.dependenceOf(store).raisesFlag,
                      .missingHalf = race.missingHalf,
                      .excuse = judgement.excuse};
    if (levelOf(conflict) != Level::Note && race.certainty == Certainty::Certain) {
      state.earlier->certainRaces.insert(EarlierVerdicts::pairOf(model_, store, other));
    }
    if (!verdict.conflict || severityOf(*verdict.conflict) < severityOf(conflict)) {
      verdict.conflict = std::move(conflict);
      state.race = std::move(judgement.race);
    }
  }

  /// No barrier mends a conflict that blocks have with each other too, so that is the one to show.
  void preferTwoBlocks(Conflict& conflict, RaceEvidence& race) {
    if (classOf(conflict.hazard) != StoreClass::MissingSync || levelOf(conflict) == Level::Note ||
        race.pair->pairing != Pairing::OneBlock ||
        model_.objects[conflict.store->object].space != Space::Global) {
      return;
    }
    Assumptions used;
    PairVerdict wider =
        hazards_.judge(*conflict.store, *conflict.other, inTwoBlocks_.queries, used);
    if (wider.race.outcome != Outcome::Possible || wider.hazard != conflict.hazard ||
        wider.race.certainty < race.certainty || wider.excuse != Excuse::None) {
      return;
    }
    race = std::move(wider.race);
    conflict.acrossIterations = race.acrossIterations;
    conflict.missingHalf = race.missingHalf;
  }

  void conclude(SiteState& state) {
    StoreVerdict& verdict = state.verdict;
    EarlierVerdicts::Store& earlier = *state.earlier;
    // A conflict that changes nothing does not settle a store that may have others.
    if (verdict.conflict && verdict.conflict->excuse != Excuse::None &&
        verdict.storeClass == StoreClass::Undecided) {
      verdict.conflict.reset();
    }
    if (verdict.conflict && classOf(verdict.conflict->hazard) >= verdict.storeClass) {
      verdict.storeClass = classOf(verdict.conflict->hazard);
      if (const Severity severity = severityOf(*verdict.conflict); earlier.reported < severity) {
        earlier.reported = severity;
        preferTwoBlocks(*verdict.conflict, state.race);
        const RaceEvidence& race = state.race;
        return addWitness(*verdict.conflict, race.witness, *race.pair, *race.ofSecond, solver_);
      }
    }
    verdict.conflict.reset();
    if (verdict.storeClass == StoreClass::Undecided) earlier.undecidedBecause = verdict.reason;
  }

  const KernelModel& model_;
  Solver& solver_;
  EarlierVerdicts& earlier_;
  Hazards hazards_;
  Queries inOneBlock_;
  Queries inTwoBlocks_;
  std::optional<Queries> inOneThread_;
  llvm::MapVector<int, SiteState> sites_;
  std::size_t pairs_ = 0;
};

}  // namespace

KernelVerdict classifyStores(const KernelModel& model, const std::vector<Dependence>& dependences,
                             Solver& solver, EarlierVerdicts& earlier) {
  return StoreClassifier(model, dependences, solver, earlier).run();
}

}  // namespace crl
