#include "analysis/analyse_kernel.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/access_groups.h"
#include "analysis/divergence.h"
#include "analysis/hazards.h"
#include "analysis/rewrite_model.h"
#include "analysis/sensible_launch.h"
#include "analysis/witness.h"
#include "model/limits.h"

namespace crl {
namespace {

/// An alarm comes before any note, whatever their classes.
auto severityOf(const Conflict& conflict) {
  const Level level = levelOf(conflict);
  return std::tuple(level != Level::Note, classOf(conflict.hazard), level);
}

/// Pairs the stores of a kernel with its other accesses, and keeps each site's worst conflict.
class StoreClassifier {
 public:
  StoreClassifier(const KernelModel& model, const std::vector<Dependence>& dependences,
                  Solver& solver)
      : model_(model),
        solver_(solver),
        hazards_(model, dependences, solver),
        inOneBlock_(model, solver, true),
        inTwoBlocks_(model, solver, false) {}

  KernelVerdict run() {
    for (const Access& access : model_.accesses) {
      if (!access.writes) continue;
      StoreVerdict& verdict = sites_[access.site].verdict;
      verdict.site = access.site;
      if (access.isAtomic()) verdict.storeClass = std::max(verdict.storeClass, StoreClass::Atomic);
      if (model_.unreliable) leaveUndecided(access, model_.gap);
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
      result.divergentBarriers = divergentBarriers(inOneBlock_.pair, inTwoBlocks_.pair, solver_);
    }
    for (auto& [site, state] : sites_) {
      conclude(state);
      result.assumptions.insert(state.verdict.assumptions.begin(), state.verdict.assumptions.end());
      result.stores.push_back(std::move(state.verdict));
    }
    return result;
  }

  void leaveUndecided(const Access& store, const std::string& reason) {
    StoreVerdict& verdict = sites_[store.site].verdict;
    if (verdict.storeClass != StoreClass::Undecided) verdict.reason = reason;
    verdict.storeClass = StoreClass::Undecided;
  }

 private:
  struct SiteState {
    StoreVerdict verdict;
    Meeting meeting;                               ///< Of the worst conflict.
    std::set<std::pair<int, bool>> certainRivals;  ///< Site, and whether it writes.
  };

  bool isExhausted() const {
    return pairs_ > limits::kPairsPerKernel || model_.pool->isExhausted();
  }

  void pairUp(const std::vector<AccessGroup>& groups) {
    for (const AccessGroup& stores : groups) {
      if (!stores.hull.writes) continue;
      for (const AccessGroup& others : groups) {
        if (isExhausted()) break;
        if (others.hull.writes && &others < &stores) continue;
        examine(stores, others, inOneBlock_);
        if (model_.objects[stores.hull.object].space == Space::Global)
          examine(stores, others, inTwoBlocks_);
      }
      if (!isExhausted()) continue;
      for (const Access* store : stores.members)
        leaveUndecided(*store, "the kernel has too many pairs of accesses");
    }
  }

  void examine(const AccessGroup& stores, const AccessGroup& others, Meetings& meetings) {
    const bool inOneBlock = meetings.pair.inOneBlock;
    if (stores.hull.isAtomic() &&
        hazards_.areCompatible(*stores.members[0], *others.members[0], inOneBlock) &&
        others.members.size() == 1) {
      return;
    }
    // Once the budget is short, it goes to the stores that can still be proved.
    const auto isLost = [&](const Access* access) {
      return !access->writes || sites_[access->site].verdict.storeClass == StoreClass::Undecided;
    };
    if (solver_.isInHaste() && llvm::all_of(stores.members, isLost) &&
        llvm::all_of(others.members, isLost))
      return;
    Assumptions used;
    ++pairs_;
    if (!isExhausted() && meetings.areApart(stores.whole(), others.whole(), used)) {
      for (const Access* member :
           llvm::concat<const Access* const>(stores.members, others.members)) {
        if (member->writes && !used.empty())
          sites_[member->site].verdict.assumptions.insert(used.begin(), used.end());
      }
      return;
    }
    for (const Access* store : stores.members) {
      for (const Access* other : others.members) {
        if (isExhausted()) break;
        judge(*store, *other, meetings);
        if (other->writes && &stores != &others) judge(*other, *store, meetings);
      }
    }
  }

  void judge(const Access& store, const Access& other, Meetings& meetings) {
    SiteState& state = sites_[store.site];
    if (state.certainRivals.contains({other.site, other.writes}) ||
        hazards_.areCompatible(store, other, meetings.pair.inOneBlock)) {
      return;
    }
    ++pairs_;
    StoreVerdict& verdict = state.verdict;
    Judgement judgement = hazards_.judge(store, other, meetings, verdict.assumptions);
    const Meeting& meeting = judgement.meeting;
    if (meeting.outcome == Outcome::Impossible) return;
    if (meeting.outcome == Outcome::Unknown) {
      if (!judgement.isHarmless) return leaveUndecided(store, meeting.reason);
      verdict.storeClass = std::max(verdict.storeClass, StoreClass::BenignSameValue);
      return;
    }
    Conflict conflict{.hazard = judgement.hazard,
                      .store = &store,
                      .other = &other,
                      .certainty = meeting.certainty,
                      .keptApartByData = judgement.keptApartByData,
                      .acrossIterations = meeting.acrossIterations,
                      .hasChangedFlag = hazards_.dependenceOf(store).raisesFlag,
                      .missingHalf = meeting.missingHalf};
    if (store.isAsync && conflict.hazard == Hazard::StaleOrEarlyRead &&
        store.position < other.position) {
      conflict.missingHalf = MissingHalf::Wait;
    }
    if (!judgement.isHarmless && meeting.certainty == Certainty::Certain) {
      state.certainRivals.insert({other.site, other.writes});
    }
    if (!verdict.conflict || severityOf(*verdict.conflict) < severityOf(conflict)) {
      verdict.conflict = std::move(conflict);
      state.meeting = std::move(judgement.meeting);
    }
  }

  void conclude(SiteState& state) {
    StoreVerdict& verdict = state.verdict;
    if (!verdict.conflict) return;
    const StoreClass convicted = classOf(verdict.conflict->hazard);
    const Meeting& meeting = state.meeting;
    if (convicted < verdict.storeClass) {
      verdict.conflict.reset();
    } else {
      addWitness(*verdict.conflict, meeting.witness, *meeting.pair, *meeting.ofSecond, solver_);
      verdict.storeClass = convicted;
    }
  }

  const KernelModel& model_;
  Solver& solver_;
  Hazards hazards_;
  Meetings inOneBlock_;
  Meetings inTwoBlocks_;
  llvm::MapVector<int, SiteState> sites_;
  std::size_t pairs_ = 0;
};

}  // namespace

KernelVerdict KernelAnalysis::analyse(KernelModel& model) {
  model.pool->renewWork();
  Solver solver(linear_);
  const std::vector<Dependence> dependences = dependencesOf(model);
  resolveForwardedLoads(model);
  assumeSensibleLaunch(model, solver);
  promotePolledFlags(model);
  const auto isAssumedDistinct = [&](const Access& a) {
    return model.objects[a.object].assumedDistinct;
  };
  if (llvm::any_of(model.accesses, isAssumedDistinct) &&
      llvm::count_if(model.objects, [](const Object& o) { return o.assumedDistinct; }) > 1) {
    model.assumptions.insert(Assumption::NoAlias);
  }
  StoreClassifier classifier(model, dependences, solver);
  const auto placeOf = [&](int site) {
    return std::pair(model.sites[site].location, model.sites[site].via);
  };
  for (const Access& access : model.accesses) {
    const auto known = access.writes && !undecided_.empty() ? undecided_.find(placeOf(access.site))
                                                            : undecided_.end();
    if (known != undecided_.end()) classifier.leaveUndecided(access, known->second);
  }
  KernelVerdict verdict = classifier.run();
  for (const StoreVerdict& store : verdict.stores) {
    if (store.storeClass == StoreClass::Undecided)
      undecided_.emplace(placeOf(store.site), store.reason);
  }
  return verdict;
}

}  // namespace crl
