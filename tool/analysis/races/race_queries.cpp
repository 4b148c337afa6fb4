#include "analysis/races/race_queries.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/assumptions/inputs.h"
#include "analysis/races/data_assumptions.h"
#include "analysis/races/feasibility.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Whether `bound` is on the counter of a loop that only an argument or the data ends.
bool countsToInput(Term bound, const Access& access, const KernelModel& model) {
  // A limit of the code's own, as in `i <= min(count, 4)`, shows how far the counter goes.
  constexpr std::int64_t kLargestLimit = 1 << 16;
  const auto isInput = [](Term part) { return part.has(kData) || part.is(Role::Parameter); };
  return !bound.has(kThread | kBlock) && llvm::any_of(access.loops, [&](int index) {
    const auto& [counter, continues] = model.loops[index];
    return contains(bound, counter) && llvm::any_of(outerSymbolsOf(continues), isInput) &&
           !Bounds(access.guard && model.premises()).atMostZero(counter - kLargestLimit);
  });
}

/// Declared extents bound what the data and the arguments may be, but not which threads run.
Term assumedInBounds(const KernelModel& model, const Access& access) {
  Terms kept = conjunctsOf(access.inBounds);
  // Dynamic shared memory has no declared end, but it has a start.
  if (model.objects[access.object].space == Space::Shared && access.inBounds.isTrue() &&
      access.offset->presumedLow < 0) {
    kept.push_back(ge(access.offset, 0));
  }
  llvm::erase_if(kept, [&](Term literal) {
    return !literal.has(kData | kParameter | kApproximate) &&
           !countsToInput(literal, access, model);
  });
  for (Term& literal : kept) {
    if (!literal.is(Op::AtMostZero)) continue;
    // No argument can keep a subscript inside if the thread's ids alone take it outside.
    const Polynomial parts(literal[0]);
    const Term ofIds =
        parts.part([](const Monomial& m) { return m.term.is(Role::ThreadIdx); }) + parts.constant();
    const Term rest = literal[0] - ofIds;
    if (ofIds.has(kThread) && rest->range.low >= 0) literal = literal || ge(ofIds, 1);
  }
  return allOf(access.offset.pool(), kept);
}

/// Whether `term` holds data that threads load for themselves, or a value that was not followed.
bool hasMoreThanSizes(Term term) {
  return hasPart(term, kData | kApproximate,
                 [](Term part) { return part.is(Op::Apply) && !isUniformInput(part); });
}

/// A buffer's fixed capacity often bounds a loop by a check that is out of sight. A real fault in
/// an index shows long before that.
Term earlyIterations(Term overlap) {
  Terms early;
  for (const Term counter : collect(overlap, Role::Counter)) {
    if (!counter->range.boundedAbove())
      early.push_back(le(counter, limits::kIterationsInWitness - 1));
  }
  return allOf(overlap.pool(), early);
}

/// `guards` without the tests of data that only decide whether an access happens, and not where.
Term indexGuards(Term guards, Term overlap) {
  Terms kept = conjunctsOf(guards);
  const Terms counters = collect(overlap, Role::Counter);
  llvm::erase_if(kept, [&](Term literal) {
    const auto isBounded = [&](Term counter) {
      return Polynomial(literal[0]).coefficientOf(counter) > 0;
    };
    return literal.has(kData) && hasMoreThanSizes(literal) &&
           !(literal.is(Op::AtMostZero) && llvm::any_of(counters, isBounded));
  });
  return allOf(guards.pool(), kept);
}

bool isLinear(Term term) {
  return !hasPart(term, 0, [](Term t) {
    return t.is(Op::Product) || t.is(Op::BitAnd) || t.is(Op::Or) || t.is(Op::Div);
  });
}

}  // namespace

RaceQueries::RaceQueries(HappensBefore& order, Solver& solver)
    : pair(order.pair),
      model_(pair.model),
      solver_(solver),
      order_(order),
      layout_(pair, solver),
      segments_(model_),
      premises_(model_.premises()),
      beyondCapacity_(doubt(*model_.pool, "how far an argument lets a loop run")),
      unfollowedInput_(
          doubt(*model_.pool, "an index or an argument whose computation could not be followed")),
      likelyShape_(hasWideRows(model_, solver) ||
                   doubt(*model_.pool, "a blockDim.x below 32, which no launch in sight shows")),
      largerGrid_(
          doubt(*model_.pool, "a grid beyond its index's step, which no launch in sight shows")) {}

Term RaceQueries::sharesBytes(const Access& first, const Access& second, Substitution& ofSecond,
                              const Bounds& bounds,
                              llvm::function_ref<bool(const StrideSplit&)> assumesLayout) {
  // Writing back its neighbours' bits harms only their writers.
  const bool inBits =
      !(first.writes && second.writes) && (first.bits.boundedAbove() || second.bits.boundedAbove());
  const auto spanOf = [&](const Access& access, Term offset) {
    if (!inBits) return Span{offset, access.width, access.alignment};
    const Interval bits =
        access.bits.boundedAbove() ? access.bits : Interval{0, access.width * 8 - 1};
    return Span{offset * 8 + bits.low, bits.high - bits.low + 1, 1};
  };
  Term overlap = overlapOf(spanOf(first, first.offset), spanOf(second, ofSecond(second.offset)),
                           bounds, assumesLayout);
  for (const auto [a, b] : llvm::zip(first.selectors, second.selectors)) {
    overlap = overlap && overlapOf({a, 1, 1}, {ofSecond(b), 1, 1}, bounds, assumesLayout);
  }
  return overlap;
}

/// Conditions on data that the overlap does not use, and facts that are costly, stay out of the
/// core.
Query RaceQueries::arrange(Term overlap, Term context) {
  llvm::DenseSet<Term> relevant;
  relevant.insert_range(symbolsOf(overlap && pair.differ));
  Terms core{overlap};
  Terms rest;
  const auto isRelevant = [&](Term leaf) { return relevant.contains(leaf); };
  for (const Term literal : conjunctsOf(context)) {
    const Terms leaves = outerSymbolsOf(literal);
    const bool matters = !literal.has(kData | kApproximate) || llvm::any_of(leaves, [&](Term leaf) {
      return leaf.has(kData | kApproximate) && isRelevant(leaf);
    });
    (matters ? core : rest).push_back(literal);
    if (matters) relevant.insert_range(leaves);
  }
  for (const Term fact : conjunctsOf(premises_)) {
    (isLinear(fact) && llvm::all_of(outerSymbolsOf(fact), isRelevant) ? core : rest)
        .push_back(fact);
  }
  return {allOf(*model_.pool, core), allOf(*model_.pool, rest)};
}

const Bounds& RaceQueries::boundsUnder(Term known) {
  return bounds_.try_emplace(known, known).first->second;
}

bool RaceQueries::canSpill(Term spill, Term guards) {
  const Query query = arrange(spill, indexGuards(guards, spill));
  return solver_.solve({exactPart(query.core, hasMoreThanSizes),
                        exactPart(query.rest, hasMoreThanSizes)}) != Outcome::Impossible;
}

Term RaceQueries::dataAssumptions(const Query& query, Assumptions& used) {
  const Term whole = query.core && query.rest;
  if (!whole.has(kData)) return model_.pool->boolean(true);
  const Term tickets = order_.ofAtomicResults(whole, used);
  const Term sorted = sortedOffsets(whole);
  if (!sorted.isTrue()) used.insert(Assumption::SortedOffsets);
  return tickets && sorted && consecutiveRanks(whole) && distinctEntries(whole, model_);
}

std::optional<RaceQueries::Posed> RaceQueries::pose(const Access& first, const Access& second,
                                                    const Interleaving& when, Assumptions& used) {
  Substitution& ofSecond = pair.second(when.shared);
  const Term guards = first.guard && ofSecond(second.guard) && pair.inLaunch;
  const Term inBounds = assumedInBounds(model_, first) && ofSecond(assumedInBounds(model_, second));
  const Term context = allOf(*model_.pool, {guards, inBounds, when.condition, pair.differ});
  if (context.isFalse()) {
    used.insert(when.assumptions.begin(), when.assumptions.end());
    return std::nullopt;
  }
  const Bounds& bounds = boundsUnder(guards && inBounds && premises_);
  const Bounds& limits = boundsUnder(guards);

  Posed posed;
  Assumptions taken = when.assumptions;
  bool hasTiedStride = false;
  Term witnessSizes = model_.pool->boolean(true);
  for (const bool triesTied : {false, true}) {
    const auto assumesLayout = [&](const StrideSplit& split) {
      const Term doubt = layout_.doubtAbout(split, first, second, limits.inequalities());
      if (!doubt.exists()) return false;
      hasTiedStride |= !doubt.isFalse();
      if (!doubt.isFalse() && !triesTied) return false;
      if (!doubt.isFalse() && canSpill(leavesRow(split) && doubt, guards)) {
        witnessSizes = witnessSizes && layout_.witnessSizes(split, first, limits.inequalities()) &&
                       layout_.marginsFit(split, first.object, limits.inequalities());
        return false;
      }
      taken.insert(Assumption::Layout);
      return true;
    };
    const Term overlap = sharesBytes(first, second, ofSecond, bounds, assumesLayout);
    bool isRefuted = (overlap && context).isFalse();
    if (!isRefuted) {
      posed.query = arrange(overlap, context);
      posed.assumed = dataAssumptions(posed.query, taken) &&
                      segments_.assumedOf(first, second, ofSecond, taken);
      posed.query.rest =
          posed.query.rest && likelyShape_ && (beyondCapacity_ || earlyIterations(overlap));
      if (!pair.inOneBlock && first.offset.has(kBlock)) {
        posed.query.rest =
            posed.query.rest && (largerGrid_ || (staysInImpliedGrid(model_, first) &&
                                                 ofSecond(staysInImpliedGrid(model_, second))));
      }
      const Term feasible =
          feasiblePart(overlap, first.offset - ofSecond(second.offset), guards, [&] {
            return isSteeredByInput(model_, first) && ofSecond(isSteeredByInput(model_, second));
          });
      const Term inRows =
          allOf(*model_.pool, {staysInRow(first), ofSecond(staysInRow(second)), witnessSizes,
                               Segments::inOneSegment(first, second, ofSecond),
                               keptByCallers(model_, first, second, ofSecond, guards)});
      posed.query.rest = allOf(
          *model_.pool, {posed.query.rest, isAligned(first.offset, first.alignment),
                         ofSecond(isAligned(second.offset, second.alignment)),
                         unfollowedInput_ || (feasible != overlap ? feasible && inRows : inRows)});
      isRefuted = solver_.solve({posed.query.core, posed.query.rest && posed.assumed}) ==
                  Outcome::Impossible;
    }
    if (isRefuted) {
      if (!inBounds.isTrue()) taken.insert(Assumption::InBounds);
      used.merge(taken);
      return std::nullopt;
    }
    if (!hasTiedStride) break;
  }
  return posed;
}

bool RaceQueries::areApart(const Access& first, const Access& second, Assumptions& used) {
  if (!mayOverlap(first, second)) return true;
  return pair.differ.isFalse() ||
         llvm::none_of(order_.interleavings(first, second), [&](const Interleaving& when) {
           return pose(first, second, when, used).has_value();
         });
}

Evidence RaceQueries::weighWithWork(const Query& query, Term unless) {
  Evidence evidence = weigh(solver_, query, unless);
  if (evidence.outcome != Outcome::Possible) return evidence;
  if (!hasWork_.exists())
    hasWork_ = hasNoEmptySize(model_, solver_) ||
               doubt(*model_.pool,
                     "a size of zero or one that overflows, which its callers may never pass");
  return hasWork_.isTrue() ? evidence
                           : weigh(solver_, {query.core, query.rest && hasWork_}, unless);
}

RaceEvidence RaceQueries::find(const Access& first, const Access& second, Assumptions& used,
                               Condition onlyIf) {
  RaceEvidence best;
  if (pair.differ.isFalse() || !mayOverlap(first, second)) return best;
  for (const Interleaving& when : order_.interleavings(first, second)) {
    const std::optional<Posed> posed = pose(first, second, when, used);
    if (!posed) continue;
    Substitution& ofSecond = pair.second(when.shared);
    RaceEvidence race{
        weighWithWork(posed->query, onlyIf ? posed->assumed && onlyIf(ofSecond) : posed->assumed),
        &pair, &ofSecond, when.acrossIterations, when.missingHalf};
    if (race.outcome == Outcome::Possible && race.certainty == Certainty::Certain) return race;
    if (best.outcome != Outcome::Possible && race.outcome != Outcome::Impossible)
      best = std::move(race);
  }
  if (best.outcome == Outcome::Unknown && best.reason == approximationIn(unfollowedInput_)) {
    if (const std::string cause = constrainedInputOf(model_, first, second); !cause.empty())
      best.reason = "it depends on " + cause;
  }
  return best;
}

}  // namespace crl
