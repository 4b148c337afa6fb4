#include "analysis/advice.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "analysis/races/divergence.h"
#include "analysis/races/member_lists.h"
#include "analysis/races/race_queries.h"
#include "analysis/relations.h"

namespace crl {
namespace {

/// For one launch. Each costs about as much as the conflict did.
constexpr int kMostTrials = 64;

class Adviser {
 public:
  Adviser(KernelModel& model, LinearSolvers& linear) : model_(model), solver_(linear) {}

  void advise(Conflict& conflict) {
    if (conflict.hazard == Hazard::SameValue || conflict.excuse != Excuse::None ||
        conflict.missingHalf != MissingHalf::None) {
      return;
    }
    if (conflict.store != nullptr && conflict.certainty != Certainty::Certain) tryTable(conflict);
    if (levelOf(conflict) == Level::Note) return;
    if (classOf(conflict.hazard) == StoreClass::MissingSync &&
        (conflict.distance == Distance::SameWarp || conflict.distance == Distance::SameBlock)) {
      tryBarriers(conflict);
    }
    if (!conflict.advice.needsDuplicates && conflict.advice.statements.empty())
      tryRelations(conflict);
  }

 private:
  bool mayTry() { return trials_++ < kMostTrials && !model_.pool->isExhausted(); }

  Outcome outcomeOf(const Conflict& conflict, Pairing pairing) {
    if (conflict.store == nullptr) {
      ThreadPair pair(model_, pairing);
      return divergenceOf(*conflict.barrier, pair, solver_).outcome;
    }
    HappensBefore order(model_, solver_, pairing);
    Assumptions used;
    return RaceQueries(order, solver_).areApart(*conflict.store, *conflict.other, used)
               ? Outcome::Impossible
               : Outcome::Possible;
  }

  /// In the model as it is now.
  bool isCleared(const Conflict& conflict) {
    const bool spansBlocks = conflict.store != nullptr
                                 ? model_.objects[conflict.store->object].space == Space::Global
                                 : conflict.barrier->scope >= Scope::Device;
    return outcomeOf(conflict, Pairing::OneBlock) == Outcome::Impossible &&
           (!spansBlocks || outcomeOf(conflict, Pairing::TwoBlocks) == Outcome::Impossible);
  }

  /// A conflict of two blocks is gone, and at most a doubt is left about the threads of one.
  bool leavesNoWitness(const Conflict& conflict) {
    if (conflict.store == nullptr || conflict.distance != Distance::OtherBlock ||
        outcomeOf(conflict, Pairing::TwoBlocks) != Outcome::Impossible)
      return false;
    HappensBefore order(model_, solver_, Pairing::OneBlock);
    Assumptions used;
    return RaceQueries(order, solver_).find(*conflict.store, *conflict.other, used).outcome !=
           Outcome::Possible;
  }

  void tryTable(Conflict& conflict) {
    const Terms indices = loadedIndicesOf(*conflict.store);
    if (indices.size() != 1 || indices[0].has(kWritten)) return;
    Object& table = model_.objects[indices[0]->symbol->index];
    if (table.hasNoDuplicates || table.name.empty() || !mayTry()) return;
    const llvm::SaveAndRestore stated(table.hasNoDuplicates, true);
    conflict.advice.table = table.name;
    conflict.advice.needsDuplicates = isCleared(conflict);
  }

  void tryRelations(Conflict& conflict) {
    std::vector<Relation> relations = relationsAgainst(conflict, model_);
    // The stores of a kernel mostly lack the same relation.
    std::ranges::stable_partition(relations, [&](auto& r) { return r.condition == lastClearing_; });
    for (const Relation& relation : relations) {
      if (!mayTry()) return;
      // A fact that keeps the code from running clears it for the wrong reason.
      const Event& event = conflict.store != nullptr ? static_cast<const Event&>(*conflict.store)
                                                     : *conflict.barrier;
      const Term otherGuard = conflict.other != nullptr ? conflict.other->guard : event.guard;
      const Term premises = model_.premises() && relation.condition;
      if (solver_.refutesQuickly(premises && event.guard) ||
          solver_.refutesQuickly(premises && otherGuard))
        continue;
      model_.facts.push_back(relation.condition);
      const bool clears = isCleared(conflict) || leavesNoWitness(conflict);
      model_.facts.pop_back();
      if (!clears) continue;
      lastClearing_ = relation.condition;
      conflict.advice.relation = relation.text;
      return;
    }
  }

  /// With a barrier before each run of these statements.
  bool isClearedBy(const Conflict& conflict, llvm::ArrayRef<int> sites, Scope scope) {
    if (!mayTry()) return false;
    std::vector<Sync> added;
    for (const StatementStart& statement : model_.statements) {
      if (!llvm::is_contained(sites, statement.site)) continue;
      Sync& barrier = added.emplace_back();
      static_cast<Event&>(barrier) = statement;
      barrier.scope = scope;
      barrier.count = scope == Scope::Warp ? kWarpSize : 0;
    }
    // Conflicts point into the model's own list, so that is set aside whole.
    std::vector<Sync> own = std::move(model_.syncs);
    model_.syncs = own;
    llvm::append_range(model_.syncs, added);
    llvm::stable_sort(model_.syncs, [](auto& a, auto& b) { return a.position < b.position; });
    ThreadPair pair(model_, Pairing::OneBlock);
    const auto converges = [&](const Sync& barrier) {
      return divergenceOf(barrier, pair, solver_).outcome == Outcome::Impossible;
    };
    const bool clears = llvm::all_of(added, converges) && isCleared(conflict);
    model_.syncs = std::move(own);
    return clears;
  }

  /// The statements around `access` that start after `after`, or that a loop brings round again
  /// without holding `after` as well. The outermost, which runs least often, comes first.
  std::vector<int> placesBefore(const Access& access, const Access& after) const {
    std::vector<int> sites;
    for (const StatementStart& statement : llvm::reverse(model_.statements)) {
      const auto holds = [&](const Access& made) {
        return statement.position < made.position && made.position < statement.end;
      };
      if (holds(access) && !holds(after) &&
          (after.position < statement.position || commonDepth(statement, after) > 0))
        sites.push_back(statement.site);
    }
    return sites;
  }

  void tryBarriers(Conflict& conflict) {
    const auto [early, late] = std::minmax(
        conflict.store, conflict.other, [](auto* a, auto* b) { return a->position < b->position; });
    const std::vector<int> forward = placesBefore(*late, *early);
    const std::vector<int> backward = placesBefore(*early, *late);
    std::vector<std::vector<int>> choices;
    for (const int site : llvm::concat<const int>(forward, backward)) choices.push_back({site});
    // A loop may need one on each side.
    if (!forward.empty() && !backward.empty()) choices.push_back({backward[0], forward[0]});
    for (const Scope scope : {Scope::Warp, Scope::Block}) {
      if (scope == Scope::Warp && conflict.distance != Distance::SameWarp) continue;
      for (const std::vector<int>& sites : choices) {
        if (!isClearedBy(conflict, sites, scope)) continue;
        conflict.advice.mend =
            scope == Scope::Warp ? Advice::Mend::WarpBarrier : Advice::Mend::Barrier;
        conflict.advice.statements = sites;
        return;
      }
    }
    if (trials_ <= kMostTrials) conflict.advice.mend = Advice::Mend::Restructure;
  }

  KernelModel& model_;
  Solver solver_;
  int trials_ = 0;
  Term lastClearing_;
};

}  // namespace

void addAdvice(KernelVerdict& verdict, KernelModel& model, LinearSolvers& linear) {
  const llvm::SaveAndRestore wasted(linear.wastedOnKernel);
  const llvm::SaveAndRestore credit(linear.z3Credit, 0);
  Adviser adviser(model, linear);
  for (StoreVerdict& store : verdict.stores) {
    if (store.conflict) adviser.advise(*store.conflict);
  }
  for (Conflict& barrier : verdict.divergentBarriers) adviser.advise(barrier);
}

}  // namespace crl
