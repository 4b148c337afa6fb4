#include "analysis/races/dependence.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

bool readsBytesOf(Term load, const Access& store) {
  const auto gap = (load[0] - store.offset).constant();
  return gap && *gap < store.width && -*gap < load->symbol->width;
}

bool passesToOthers(const Sync& sync) {
  return sync.kind == SyncKind::Exchange && sync.scope != Scope::Thread;
}

/// Where one load goes. The terms of a kernel share most of their parts, so each is looked at once.
class LoadTrace {
 public:
  explicit LoadTrace(Term load) : load_(load) {}

  /// Whether the outcome of a test of the load goes into `value`.
  bool decides(Term value) { return reachOf(value).isTested; }
  bool isIn(Term value) { return reachOf(value).isItself; }

 private:
  struct Reach {
    bool isItself = false;
    bool isCarried = false;
    bool isTested = false;
  };

  /// In a variable that a loop carries, the load stands with a bound variable for its iteration.
  bool isCarriedCopy(Term part) const {
    if (part->symbol != load_->symbol || !part.has(kBound) || part->size != load_->size)
      return false;
    // The smallest operand that differs leaves the fewest candidates.
    Term own = load_;
    Term carried = part;
    for (const auto [a, b] : llvm::zip(load_->operands, part->operands)) {
      if (a != b && a->size < own->size) std::tie(own, carried) = std::pair(a, b);
    }
    const Terms counters = collect(own, Role::Counter);
    return llvm::any_of(collect(carried, Role::Bound), [&](Term bound) {
      return llvm::any_of(counters, [&](Term counter) {
        Substitution carry(counter, bound);
        return load_.pool().isExhausted() || (carry(own) == carried && carry(load_) == part);
      });
    });
  }

  Reach reachOf(Term term) {
    if (!term.has(kData)) return {};
    if (const auto known = reach_.find(term); known != reach_.end()) return known->second;
    Reach reach{.isItself = term == load_, .isCarried = isCarriedCopy(term)};
    for (const Term operand : term->operands) {
      const Reach inner = reachOf(operand);
      reach.isItself |= inner.isItself;
      reach.isCarried |= inner.isCarried;
      reach.isTested |= inner.isTested;
    }
    reach.isTested |= term.isCondition() && (reach.isItself || reach.isCarried);
    return reach_[term] = reach;
  }

  Term load_;
  llvm::DenseMap<Term, Reach> reach_;
};

bool usesAsData(const Access& access, LoadTrace& load) {
  return load.isIn(access.offset) ||
         llvm::any_of(access.value, [&](const Cell& cell) { return load.isIn(cell.term); });
}

/// To raise one flag for all threads is not to count.
bool countsOutcome(const Access& store, LoadTrace& load) {
  return llvm::any_of(store.value, [&](const Cell& cell) {
    const bool isFlag = cell.term->range.within({0, 1}) && !store.offset.has(kThread) &&
                        store.atomic != AtomicOp::Add;
    return !isFlag && load.decides(cell.term);
  });
}

bool storesCommonValue(const Access& access) {
  return !access.isAtomic() && llvm::none_of(access.value, [](const Cell& cell) {
    return cell.term.has(kThread | kBlock | kWritten);
  });
}

bool isInitialised(const KernelModel& model, const Access& update) {
  return llvm::any_of(model.accesses, [&](const Access& store) {
    if (store.object != update.object || !store.writes || store.position >= update.position ||
        store.width != update.width || store.isAtomic() || !store.valueLoads.empty() ||
        !store.guardLoads.empty()) {
      return false;
    }
    // An earlier loop may have filled the elements that this one goes through.
    Substitution alike;
    for (const auto [own, later] : llvm::zip(store.loops, update.loops))
      alike.replace(model.loops[own].counter, model.loops[later].counter);
    return alike(store.offset) == update.offset && follows(alike(store.guard), update.guard);
  });
}

bool readsBeforeBarrier(const KernelModel& model, const Access& update) {
  const auto barrier = llvm::find_if(llvm::reverse(model.syncs), [&](const Sync& sync) {
    return sync.kind == SyncKind::Barrier && sync.scope >= Scope::Block &&
           sync.position < update.position && sync.loops == update.loops &&
           follows(sync.guard, update.guard);
  });
  return barrier != model.syncs.rend() && llvm::none_of(model.accesses, [&](const Access& read) {
           return read.position > barrier->position && read.position < update.position &&
                  llvm::is_contained(update.valueLoads, read.result) &&
                  readsBytesOf(read.result, update);
         });
}

const Access* ownStoreBefore(const KernelModel& model, const Access& read) {
  if (read.writes || !read.result.exists() || !read.result.is(Role::Forwarded)) return nullptr;
  for (const Access* store = &read; store-- != model.accesses.data();) {
    if (!store->writes || store->object != read.object || store->offset != read.offset) continue;
    const bool isSure = follows(store->guard, read.guard) && store->value.size() == 1 &&
                        store->value[0].term == read.result[1] && !store->isAsync();
    return isSure ? store : nullptr;
  }
  return nullptr;
}

void addShuffledReads(const KernelModel& model, const Access& store, Dependence& dependence) {
  for (const Access& read : llvm::ArrayRef(model.accesses.data(), &store)) {
    if (read.writes || !llvm::is_contained(store.shuffledLoads, read.result)) continue;
    const auto shuffle = llvm::find_if(model.syncs, [&](const Sync& sync) {
      return passesToOthers(sync) && sync.position > read.position &&
             sync.position < store.position && contains(sync.condition, read.result);
    });
    if (shuffle != model.syncs.end())
      dependence.shuffledReads.emplace_back(&read, shuffle->position);
  }
}

/// What depends on one load.
struct Uses {
  bool guardsBarrier = false;
  bool isData = false;
  bool guardsAtomicOnIt = false;
  bool guardsCommonStoreToIt = false;
  bool guardsCommonStoreElsewhere = false;
  bool guardsOtherEffect = false;
  bool isCompared = false;
  bool isStoredUntested = false;
  bool isComparedInVain = false;  ///< By a single attempt whose outcome nothing looks at.
};

bool isResultDropped(const Access& atomic, const KernelModel& model) {
  const auto needs = [&](Term term) {
    return hasPart(term, kAtomicResult,
                   [&](Term part) { return part->symbol == atomic.result->symbol; });
  };
  return atomic.loops.empty() && llvm::none_of(model.accesses, [&](const Access& access) {
           return needs(access.guard) || needs(access.offset) ||
                  llvm::any_of(access.value, [&](const Cell& cell) { return needs(cell.term); });
         });
}

/// As in `state = state == 0 ? 1 : 2` written with branches: after one store, the test leads to
/// another value. A clamp stores two values as well, but only ever one of them.
bool advancesState(llvm::ArrayRef<const Access*> stores, Term load) {
  return llvm::any_of(stores, [&](const Access* first) {
    Substitution after(load, first->value[0].term);
    const auto passes = [&](Term test) { return !contains(test, load) || after(test).isTrue(); };
    return llvm::any_of(stores, [&](const Access* next) {
      return next->value[0].term != first->value[0].term &&
             llvm::all_of(conjunctsOf(next->guard), passes) &&
             (first->guard && next->guard).isFalse();
    });
  });
}

Uses usesOf(const KernelModel& model, Term load) {
  Uses uses;
  LoadTrace trace(load);
  uses.guardsBarrier = llvm::any_of(model.syncs, [&](const Sync& sync) {
    return sync.kind == SyncKind::Barrier && !sync.mayDiverge && trace.isIn(sync.guard);
  });
  uses.guardsOtherEffect = llvm::any_of(model.syncs, [&](const Sync& sync) {
    return passesToOthers(sync) && trace.decides(sync.condition);
  });
  llvm::SmallVector<const Access*> constants;
  for (const Access& access : model.accesses) {
    if (!access.writes) continue;
    const bool isOnIt = access.object == load->symbol->index && readsBytesOf(load, access);
    if (isOnIt && access.atomic == AtomicOp::CompareExchange &&
        trace.isIn(access.result[kAtomicComparand])) {
      uses.isCompared = true;
      uses.isComparedInVain |= isResultDropped(access, model);
      continue;
    }
    uses.isData |= usesAsData(access, trace);
    // A loop that ends before its first exchange returns its seed, but only after a test of it.
    uses.isStoredUntested |=
        !trace.isIn(access.guard) && llvm::any_of(access.value, [&](const Cell& cell) {
          return trace.isIn(cell.term) && !trace.decides(cell.term);
        });
    uses.guardsOtherEffect |= !isOnIt && countsOutcome(access, trace);
    if (!trace.isIn(access.guard)) continue;
    if (isOnIt && !access.isAtomic() && access.offset == load[0] && access.value.size() == 1 &&
        access.value[0].term.is(Op::Constant))
      constants.push_back(&access);
    if (isOnIt && access.isAtomic()) {
      uses.guardsAtomicOnIt = true;
    } else if (storesCommonValue(access) || (isOnIt && access.valueLoads.empty())) {
      (isOnIt ? uses.guardsCommonStoreToIt : uses.guardsCommonStoreElsewhere) = true;
    } else {
      uses.guardsOtherEffect = true;
    }
  }
  uses.guardsOtherEffect |= advancesState(constants, load);
  return uses;
}

}  // namespace

std::vector<Dependence> dependencesOf(const KernelModel& model) {
  llvm::DenseMap<Term, Uses> tested;
  const auto uses = [&](Term load) {
    const auto [entry, isNew] = tested.try_emplace(load);
    if (isNew) entry->second = usesOf(model, load);
    return entry->second;
  };
  std::vector<Dependence> dependences(model.accesses.size());
  for (auto [store, dependence] : llvm::zip(model.accesses, dependences)) {
    const auto isOwn = [&store = store](Term load) { return readsBytesOf(load, store); };
    dependence.keepsBits = llvm::any_of(store.keptLoads, [&store = store](Term load) {
      return load[0] == store.offset && load->symbol->width == store.width;
    });
    dependence.ownStore = ownStoreBefore(model, store);
    if (!store.shuffledLoads.empty()) addShuffledReads(model, store, dependence);
    dependence.valueFromOld = llvm::any_of(store.valueLoads, isOwn);
    dependence.isInitialised = dependence.valueFromOld && isInitialised(model, store);
    dependence.readsBeforeBarrier = dependence.valueFromOld && readsBeforeBarrier(model, store);
    for (const Term load : llvm::make_filter_range(store.guardLoads, isOwn)) {
      const Uses found = uses(load);
      if (found.guardsBarrier) continue;
      dependence.guardedByOld = true;
      dependence.isClaim |= found.guardsOtherEffect || found.guardsAtomicOnIt;
      dependence.raisesFlag |= found.guardsCommonStoreElsewhere;
    }
    if (store.atomic == AtomicOp::CompareExchange) {
      for (const Term load : collect(store.result[kAtomicComparand], kData, [](Term t) {
             return t.is(Role::Memory) || t.is(Role::Forwarded);
           })) {
        uses(load);
      }
    }
  }
  for (auto [read, dependence] : llvm::zip(model.accesses, dependences)) {
    const auto found = read.writes || read.isAtomic() ? tested.end() : tested.find(read.result);
    if (found == tested.end()) continue;
    const Uses& use = found->second;
    const bool onlyGuards = !use.isData && !use.guardsBarrier;
    dependence.seedsCompareExchange =
        use.isCompared && !use.isStoredUntested &&
        !(use.isComparedInVain && (use.isData || use.guardsOtherEffect));
    dependence.guardsOnlyAtomic = onlyGuards && use.guardsAtomicOnIt;
    dependence.guardsOnlySameValue =
        onlyGuards && use.guardsCommonStoreToIt && !use.guardsOtherEffect && !use.guardsAtomicOnIt;
  }
  return dependences;
}

}  // namespace crl
