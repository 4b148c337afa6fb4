#include "analysis/races/hazards.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/races/member_lists.h"
#include "analysis/races/value_flow.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

bool hasTrait(const Value& value, unsigned traits) {
  return llvm::any_of(value, [&](const Cell& cell) { return cell.term.has(traits); });
}

/// Adds conditions of which one must hold if the two threads' values of `term` differ: that an
/// index within it does.
void addDifferences(Term term, Term offset, Substitution& ofSecond, Terms& differences) {
  // A choice this small picks between indices. A larger one is a computation on data.
  constexpr unsigned kLargestCompared = 24;
  const auto isNonLinear = [](Term t) {
    const auto varies = [](Term factor) { return factor.has(kVarying); };
    return t.is(Op::Pow2) || (t.is(Op::Product) && llvm::count_if(t->operands, varies) > 1) ||
           (t.is(Op::Div) && !t[1].is(Op::Constant) && t[0].has(kParameter));
  };
  walk(term, [&](Term part) {
    if (!part.has(kVarying) || ofSecond(part) == part) return false;
    const bool isIndex =
        !part.has(kData | kApproximate) || (part.is(Op::Ite) && part->size < kLargestCompared);
    const bool isInOffset = (part.is(Op::Ite) || part.is(Role::Memory)) && contains(offset, part);
    if (!isInOffset && (!isIndex || part.has(kBound) || hasPart(part, kVarying, isNonLinear)))
      return true;
    differences.push_back(ne(part, ofSecond(part)));
    return false;
  });
}

/// The condition that two overlapping stores put different bits into some byte.
Term valuesDiffer(const Access& store, const Access& other, Substitution& ofSecond) {
  TermPool& pool = store.offset.pool();
  const auto isZero = [](const Cell& cell) { return cell.term.equals(0); };
  if (llvm::all_of(store.value, isZero) && llvm::all_of(other.value, isZero))
    return pool.boolean(false);
  const Term distance = ofSecond(other.offset) - store.offset;
  const std::int64_t gap = distance.constant().value_or(0);
  if (!distance.is(Op::Constant) && store.width != other.width) return pool.boolean(true);
  const std::int64_t begin = std::max<std::int64_t>(gap, 0);
  const std::int64_t size = std::min(store.width, gap + other.width) - begin;
  const bool coincide = std::min(store.alignment, other.alignment) >= store.width;
  Terms differences{coincide ? pool.boolean(false) : !eq(distance, gap)};
  for (const CellPair& cells :
       align(slice(store.value, begin, size), slice(other.value, begin - gap, size))) {
    if (!cells.first.exists() || !cells.second.exists()) continue;
    const auto bits = [&](Term t) {
      return t.is(Op::Constant) ? partOf(t, pool.constant(0), cells.size) : t;
    };
    if (cells.first == cells.second) {
      addDifferences(cells.first, store.offset, ofSecond, differences);
      continue;
    }
    const bool areConstants = cells.first.is(Op::Constant) && cells.second.is(Op::Constant);
    differences.push_back(areConstants ? pool.boolean(bits(cells.first) != bits(cells.second))
                                       : ne(cells.first, ofSecond(cells.second)));
  }
  return anyOf(pool, differences);
}

bool hasWideScope(const Access& a, const Access& b, bool inOneBlock) {
  return std::min(a.scope, b.scope) >= (inOneBlock ? Scope::Block : Scope::Device);
}

bool isDraw(const Monomial& m) {
  return m.term.is(Role::AtomicResult) && !m.term[kAtomicOffset].has(kData) && m.coefficient > 0;
}

/// Whether the host or the kernel starts the counter at a value that is not a constant.
bool startsAtData(Term draw, const KernelModel& model) {
  const int counter = draw->symbol->index;
  return model.objects[counter].start == Start::Filled ||
         llvm::any_of(model.accesses, [&](const Access& store) {
           return store.object == counter && store.writes && setsValue(store) &&
                  !storedBy(store).is(Op::Constant);
         });
}

/// Whether `added` is at a slot from a counter that the program has started at the end of a list,
/// and `held` at an entry that the list had before.
bool appendsBehind(const Access& added, const Access& held, const KernelModel& model) {
  const auto isNewSlot = [&](const Monomial& m) {
    return isDraw(m) && startsAtData(m.term, model);
  };
  return added.writes && !held.offset.has(kAtomicResult) &&
         llvm::any_of(Polynomial(added.offset).monomials(), isNewSlot);
}

/// Whether both are at the slot that a ticket names in one array, with no input in between. Such
/// slots meet through the way in which they are drawn, whatever the data.
bool areAtTickets(const Access& a, const Access& b, const KernelModel& model) {
  const auto isTicket = [&](const Monomial& m) {
    return isDraw(m) && !startsAtData(m.term, model);
  };
  const Term base = a.offset - Polynomial(a.offset).part(isTicket);
  return base != a.offset && !base.has(kData) && b.offset != base &&
         b.offset - Polynomial(b.offset).part(isTicket) == base;
}

/// Whether a value that each thread loads for itself decides where, or whether, it accesses.
bool isSteered(const Access& access, Substitution& ofSecond) {
  const auto isOwn = [&](Term t) { return t.is(Op::Apply) && t.has(kData) && ofSecond(t) != t; };
  return llvm::any_of(
      llvm::concat<const Term>(std::array{access.offset, access.guard}, access.selectors),
      [&](Term term) { return hasPart(term, kData, isOwn); });
}

/// As in `key[i] != key[i - 1]`, which holds where a run of equal keys starts.
bool startsRun(Term guard) {
  return llvm::any_of(conjunctsOf(guard), [](Term test) {
    const Terms loads = collect(test, Role::Memory);
    return loads.size() == 2 && loads[0]->symbol == loads[1]->symbol && loads[0].has(kThread) &&
           (loads[0][0] - loads[1][0]).is(Op::Constant) && test == ne(loads[0], loads[1]);
  });
}

/// The first run has no left neighbour, so its thread stores in a branch of its own.
bool fillsFirstRun(const Access& leader, const Access& rest) {
  return leader.writes && rest.writes && !leader.offset.has(kVarying) &&
         leader.guard.has(kThread) && rest.offset.has(kData) && startsRun(rest.guard);
}

/// As in `sums[t] >= k && sums[t + 1] < k`, which picks one thread where the sums are monotone.
bool findsCrossing(Term guard) {
  llvm::DenseSet<Term> thresholds;
  return llvm::any_of(conjunctsOf(guard), [&](Term test) {
    if (!test.is(Op::AtMostZero) || !test.has(kData) || !test.has(kThread)) return false;
    const Term threshold =
        Polynomial(test[0]).part([](const Monomial& m) { return !m.term.has(kThread); });
    thresholds.insert(threshold);
    return !threshold.equals(0) && thresholds.contains(-threshold);
  });
}

}  // namespace

bool Hazards::areCompatible(const Access& store, const Access& other, bool inOneBlock) const {
  if (store.isAtomic() && other.isAtomic()) {
    return hasWideScope(store, other, inOneBlock) &&
           !(other.writes && changesMemory(other) &&
             (storesWhatItLoaded(store) || storesWhatItLoaded(other)));
  }
  return !other.writes && store.isAtomic() && dependenceOf(other).seedsCompareExchange;
}

/// An atomic load and an atomic store are no atomic update.
bool Hazards::storesWhatItLoaded(const Access& store) const {
  if (store.atomic != AtomicOp::Store && store.atomic != AtomicOp::Exchange) return false;
  const Terms results = collect(storedBy(store), Role::AtomicResult);
  return !results.empty() && llvm::any_of(model_.accesses, [&](const Access& load) {
    return load.isAtomic() && !changesMemory(load) && load.object == store.object &&
           load.offset == store.offset && llvm::is_contained(results, load.result);
  });
}

std::optional<Hazard> Hazards::widening(const Access& store) const {
  if (store.shape == Shape::BitField) return Hazard::BitFieldUnit;
  if (!dependenceOf(store).keepsBits) return std::nullopt;
  return store.shape == Shape::Scalar ? Hazard::PartialUpdate : Hazard::WriteBack;
}

Hazard Hazards::hazardOfDifferentValues(const Access& store, const Access& other) {
  if (store.width != other.width) return Hazard::MixedWidths;
  if (store.shape != Shape::Scalar || other.shape != Shape::Scalar) return Hazard::SplitStore;
  const Dependence& dependence = dependenceOf(store);
  if (dependence.valueFromOld || dependence.guardedByOld) return Hazard::LostUpdate;
  const bool oneRunsBoth =
      store.site != other.site &&
      solver_.solve({store.guard && other.guard, model_.premises()}) != Outcome::Impossible;
  return oneRunsBoth ? Hazard::LateStore : Hazard::ArbitraryWinner;
}

PairVerdict Hazards::judgeStores(const Access& store, const Access& other, RaceQueries& queries,
                                 Assumptions& used) {
  RaceEvidence any = queries.find(store, other, used);
  if (any.outcome == Outcome::Impossible) return {};
  if (const auto widened = widening(store)) return {std::move(any), *widened};
  if (other.shape == Shape::BitField) return {std::move(any), Hazard::BitFieldUnit};
  const Dependence& dependence = dependenceOf(store);
  const auto mayMissUpdate = [&](const Dependence& of) {
    return of.valueFromOld && !(of.readsBeforeBarrier && queries.pair.inOneBlock);
  };
  if (mayMissUpdate(dependence) || mayMissUpdate(dependenceOf(other))) {
    return {std::move(any), hazardOfDifferentValues(store, other)};
  }
  // Indices that are loaded can meet whichever threads they belong to, so also those with other
  // values.
  const bool scattersData = any.outcome == Outcome::Possible &&
                            any.certainty == Certainty::InputDependent && store.offset.has(kData) &&
                            hasTrait(store.value, kData) && !hasTrait(store.value, kMayAgree);
  const Term differ = scattersData ? valuesDiffer(store, other, *any.ofSecond) : Term();
  if (scattersData && differ.has(kThread) && !differ.has(kData)) {
    return {std::move(any), hazardOfDifferentValues(store, other)};
  }
  RaceEvidence differing = queries.find(store, other, used, [&](Substitution& ofSecond) {
    return valuesDiffer(store, other, ofSecond);
  });
  if (differing.outcome == Outcome::Impossible) {
    if (dependence.isClaim) return {std::move(any), Hazard::DoubleClaim};
    return {.race = std::move(any), .hazard = Hazard::SameValue, .isHarmless = true};
  }
  const Hazard hazard = hazardOfDifferentValues(store, other);
  const bool mayBeEqual = hasTrait(store.value, kMayAgree) || hasTrait(other.value, kMayAgree);
  if (differing.outcome == Outcome::Possible && mayBeEqual && store.site == other.site &&
      hazard != Hazard::LostUpdate) {
    differing.outcome = Outcome::Unknown;
    differing.reason = "threads meet on it, and whether they store one value is not known";
  }
  return {std::move(differing), hazard};
}

PairVerdict Hazards::judgeRead(const Access& store, const Access& read, RaceQueries& queries,
                               Assumptions& used) {
  PairVerdict judgement{queries.find(store, read, used), Hazard::StaleOrEarlyRead};
  if (judgement.race.outcome == Outcome::Impossible) return judgement;
  const Dependence& ofStore = dependenceOf(store);
  const Dependence& ofRead = dependenceOf(read);
  // A test that guards only stores of a common value is as harmless as they are.
  judgement.isHarmless = ofRead.guardsOnlySameValue && ofStore.guardedByOld &&
                         !hasTrait(store.value, kThread | kBlock | kWritten);
  // So is reading back one's own store, where the other thread stores the same.
  const bool followsStore = store.position < read.position && !store.isAsync() &&
                            commonDepth(store, read) == store.loops.size() &&
                            follows(store.guard, read.guard);
  const Access* own = ofRead.ownStore != nullptr ? ofRead.ownStore
                      : followsStore             ? &store
                                                 : nullptr;
  if (own != nullptr && !judgement.isHarmless && !ofStore.valueFromOld &&
      !dependenceOf(*own).valueFromOld && !widening(store) && !read.isNonCoherent &&
      (own == ofRead.ownStore || !store.offset.has(kThread) || !hasTrait(store.value, kThread))) {
    const auto differ = [&](Substitution& ofSecond) {
      Term differs = valuesDiffer(store, *own, ofSecond);
      if (own == ofRead.ownStore) return differs;
      for (const Term index : llvm::concat<const Term>(std::array{store.offset}, store.selectors))
        differs = differs || ne(index, ofSecond(index));
      return differs;
    };
    judgement.isHarmless = queries.find(store, read, used, differ).outcome == Outcome::Impossible;
  }
  if (judgement.isHarmless) judgement.hazard = Hazard::SameValue;
  return judgement;
}

/// Where only some of the conflicts with a read are excused, the witness becomes one of the others.
void Hazards::excuse(PairVerdict& judgement, const Access& store, const Access& read,
                     RaceQueries& queries) {
  const auto narrow = [&](Excuse excuse, RaceQueries::Condition matters) {
    Assumptions used;
    RaceEvidence race = queries.find(store, read, used, matters);
    if (race.outcome == Outcome::Impossible) judgement.excuse = excuse;
    if (race.outcome == Outcome::Possible) judgement.race = std::move(race);
  };
  // Code that was not followed may use anything.
  if (model_.gap.empty()) {
    const auto [entry, isNew] = matters_.try_emplace(&read);
    if (isNew) entry->second = whereResultMatters(model_, read);
    Term used = entry->second;
    if (read.isUsed.exists() && !read.isUsed.has(kApproximate | kData)) used = used && read.isUsed;
    if (!follows(used, read.guard))
      narrow(Excuse::UnusedRead, [&](Substitution& ofSecond) { return ofSecond(used); });
  }
  for (const auto& [shuffled, position] : dependenceOf(store).shuffledReads) {
    if (shuffled != &read || judgement.excuse != Excuse::None) continue;
    const Term takesPart = llvm::find_if(model_.syncs, [&](const Sync& sync) {
                             return sync.position == position;
                           })->guard;
    narrow(Excuse::ThroughShuffle, [&](Substitution& ofSecond) {
      Terms together{queries.pair.inOneGroup(kWarpSize), ofSecond(takesPart)};
      for (const int loop : llvm::ArrayRef(read.loops).take_front(commonDepth(store, read))) {
        const Term counter = model_.loops[loop].counter;
        together.push_back(le(ofSecond(counter), counter));
      }
      return !allOf(*model_.pool, together);
    });
  }
}

/// Threads that take the very same entry of the list meet whatever it holds.
bool Hazards::isMemberUpdate(const Access& store, const Access& other, RaceQueries& queries) const {
  const Terms own = loadedIndicesOf(store);
  const Terms others = loadedIndicesOf(other);
  if (widening(store) || dependenceOf(store).isClaim || !dependenceOf(store).valueFromOld ||
      !updatesMember(store) || others.size() != 1 || other.isAtomic())
    return false;
  Assumptions used;
  return own[0]->symbol != others[0]->symbol ||
         queries.find(store, other, used,
                      [&](Substitution& ofSecond) {
                        // Two ranges of a list that arguments place are its callers' to keep
                        // apart.
                        const Term gap = own[0][0] - ofSecond(others[0][0]);
                        return (own[0][0] - others[0][0]).has(kParameter | kData)
                                   ? gap.pool().boolean(false)
                                   : eq(gap, 0);
                      })
                 .outcome != Outcome::Possible;
}

bool Hazards::isKeptApartByData(const PairVerdict& judgement, const Access& store,
                                const Access& other, RaceQueries& queries) const {
  const RaceEvidence& race = judgement.race;
  if (race.certainty == Certainty::Certain || race.missingHalf != MissingHalf::None ||
      areAtTickets(store, other, model_))
    return false;
  if (model_.objects[store.object].space == Space::Global &&
      (appendsBehind(store, other, model_) || appendsBehind(other, store, model_)))
    return true;
  if (!isSteered(store, *race.ofSecond) || !isSteered(other, *race.ofSecond)) {
    return judgement.hazard == Hazard::ArbitraryWinner &&
           (fillsFirstRun(store, other) || fillsFirstRun(other, store));
  }
  if (!other.writes && model_.objects[store.object].space == Space::Shared)
    return other.offset == store.offset && isMemberUpdate(store, other, queries);
  // A thread that starts by overwriting an element takes it for its own.
  if ((classOf(judgement.hazard) != StoreClass::NeedsAtomic && !widening(store)) ||
      dependenceOf(store).isInitialised) {
    return true;
  }
  // A search takes the one entry that it finds, where a count expects many.
  const bool searches = storedBy(store).is(Role::Memory) && findsCrossing(other.guard);
  if (queries.pair.inOneBlock && !widening(store) && findsCrossing(store.guard) &&
      (dependenceOf(store).readsBeforeBarrier || searches)) {
    return true;
  }
  return judgement.hazard == Hazard::LostUpdate && isMemberUpdate(store, other, queries);
}

PairVerdict Hazards::judge(const Access& store, const Access& other, RaceQueries& queries,
                           Assumptions& used) {
  PairVerdict judgement;
  const Dependence& read = dependenceOf(other);
  if (store.isAtomic() || other.isAtomic()) {
    judgement.hazard =
        store.isAtomic() && other.isAtomic() ? Hazard::NarrowScope : Hazard::PlainAgainstAtomic;
    if (judgement.hazard == Hazard::NarrowScope &&
        hasWideScope(store, other, queries.pair.inOneBlock)) {
      if (!storesWhatItLoaded(store)) return {};
      judgement.hazard = Hazard::LostUpdate;
    }
    if (!other.writes && !other.isAtomic()) {
      judgement.hazard =
          read.guardsOnlyAtomic ? Hazard::PeekBeforeAtomic : Hazard::StaleOrEarlyRead;
    }
    if (const auto widened = other.writes ? widening(store) : std::nullopt)
      judgement.hazard = *widened;
    RaceEvidence& race = judgement.race = queries.find(store, other, used);
    if (race.outcome == Outcome::Possible && judgement.hazard == Hazard::NarrowScope &&
        std::min(store.scope, other.scope) == Scope::Cluster) {
      race.outcome = Outcome::Unknown;
      race.reason = "it depends on which blocks share a cluster";
    }
  } else if (other.writes && (queries.pair.pairing == Pairing::OneThread ||
                              (store.isAsync() && other.isAsync() && store.site != other.site))) {
    judgement = {queries.find(store, other, used), Hazard::LateStore};
  } else if (other.writes) {
    judgement = judgeStores(store, other, queries, used);
  } else {
    judgement = judgeRead(store, other, queries, used);
  }
  if (judgement.race.outcome != Outcome::Possible) return judgement;
  if (judgement.hazard == Hazard::StaleOrEarlyRead) excuse(judgement, store, other, queries);
  judgement.keptApartByData = isKeptApartByData(judgement, store, other, queries);
  return judgement;
}

}  // namespace crl
