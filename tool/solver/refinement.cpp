#include "solver/refinement.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "solver/axioms.h"

namespace crl {

Refinement::Refinement(LinearSolver& linear, const Query& query, std::int64_t budget)
    : work(budget), linear_(linear), query_(query), pool_(query.core.pool()) {}

Outcome Refinement::run() {
  linear_.clear();
  state(query_.core);
  hasRest_ = query_.rest.isTrue();
  for (unsigned round = 0; round < limits::kSolverRounds; ++round) {
    if (const Outcome outcome = check(pool_.boolean(true)); outcome != Outcome::Possible) {
      linearGaveUp = outcome == Outcome::Unknown && !isTooLarge();
      return outcome;
    }
    if (hasRest_ && isSolution()) return Outcome::Possible;
    // Lemmas can go on for ever, so now and then it looks for a solution instead.
    constexpr unsigned kRoundsBetweenAttempts = 4;
    if (addBrokenLemmas() && round % kRoundsBetweenAttempts != kRoundsBetweenAttempts - 1) continue;
    if (!std::exchange(hasRest_, true)) {
      state(query_.rest);
    } else if (solveWithSmallPivots()) {
      return Outcome::Possible;
    }
  }
  return Outcome::Unknown;
}

Valuation Refinement::minimise(llvm::ArrayRef<Term> objectives) {
  Valuation best = values;
  Term bounds = pool_.boolean(true);
  for (const Term objective : objectives) {
    std::int64_t low = std::max<std::int64_t>(objective->range.low, 0);
    // Each step is a query, and a witness need only be small enough to read.
    constexpr int kMostSteps = 10;
    for (int step = 0; step < kMostSteps; ++step) {
      const std::int64_t high = best.exactly(objective).value_or(low);
      if (low >= high) break;
      // Small values are the likely ones, so the search grows from below.
      const std::int64_t guess =
          step == 0 ? low : std::min(low + (high - low) / 2, 2 * low + kSmall);
      const Term smaller = bounds && le(objective, guess) && ge(objective, 0);
      if (check(smaller) == Outcome::Possible && (isSolution() || fixPivots(smaller))) {
        best = values;
      } else {
        low = guess + 1;
      }
    }
    if (const auto value = best.exactly(objective)) bounds = bounds && eq(objective, *value);
  }
  return best;
}

void Refinement::add(Term condition) {
  if (!condition.isTrue()) linear_.add(condition);
  defineAtoms();
}

bool Refinement::isTooLarge() const {
  return linear_.atoms().size() > limits::kAtomsPerQuery || pool_.isExhausted();
}

void Refinement::defineAtoms() {
  while (defined_ < linear_.atoms().size() && !isTooLarge()) {
    const Term axiom = axiomOf(linear_.atoms()[defined_++]);
    if (axiom.isTrue()) continue;
    products_.learnFrom(axiom);
    congruences_.learnFrom(axiom);
    linear_.add(axiom);
  }
}

void Refinement::state(Term condition) {
  products_.learnFrom(condition);
  congruences_.learnFrom(condition);
  add(condition);
}

Outcome Refinement::check(Term assumed) {
  // What it costs to set up a check, in rows.
  constexpr std::int64_t kWorkPerAtom = 5;
  work -= kWorkPerAtom * std::ssize(linear_.atoms());
  if (work < 0 || isTooLarge()) return Outcome::Unknown;
  Outcome outcome = linear_.check(assumed, work);
  if (outcome == Outcome::Possible && defined_ < linear_.atoms().size()) {
    defineAtoms();
    outcome = linear_.check(assumed, work);
  }
  if (outcome != Outcome::Possible) return outcome;
  values = {};
  for (const Term atom : linear_.atoms()) {
    const auto value = linear_.valueOf(atom);
    if (!value) return Outcome::Unknown;
    values.set(atom, *value);
  }
  return outcome;
}

bool Refinement::addBrokenLemmas() {
  const bool isTrue =
      values.exactly(query_.core) == 1 && (!hasRest_ || values.exactly(query_.rest) == 1);
  // What it costs to look for broken lemmas, in rows.
  constexpr std::int64_t kWorkPerAtom = 100;
  if (!isTrue) work -= kWorkPerAtom * std::ssize(linear_.atoms());
  const Terms digits = isTrue || work < 0 ? Terms() : products_.brokenBy(values, linear_.atoms());
  const Terms congruences = congruences_.brokenBy(values);
  for (const Term lemma : digits) add(lemma);
  bool isNew = !digits.empty();
  for (const Term lemma : congruences) {
    if (!stated_.insert(lemma).second) continue;
    state(lemma);
    isNew = true;
  }
  return isNew;
}

bool Refinement::isSolution() {
  return values.exactly(query_.core) == 1 && values.exactly(query_.rest) == 1 &&
         congruences_.brokenBy(values).empty();
}

bool Refinement::fixPivots(Term assumed) {
  Terms fixed{assumed};
  Terms lemmas;
  for (const Term atom : linear_.atoms()) {
    if (pivotsOf(atom).empty()) continue;
    const auto [pivots, consequence] = caseAtValues(atom, values);
    fixed.append({pivots, consequence});
    if (values.asGiven(consequence) != 1) lemmas.push_back(implies(pivots, consequence));
  }
  if (fixed.size() == 1) return false;
  const Term linearCase = allOf(pool_, fixed);
  // A choice of pivots that needs more lemmas than this is dropped for the next.
  constexpr int kMostRepairs = 4;
  for (int repair = 0; repair < kMostRepairs && check(linearCase) == Outcome::Possible; ++repair) {
    if (isSolution()) return true;
    if (!addBrokenLemmas()) break;
  }
  for (const Term lemma : lemmas) add(lemma);
  return false;
}

bool Refinement::solveWithSmallPivots() {
  // Products of larger pivots overflow the linear solver's coefficients.
  constexpr std::int64_t kLargestBound = std::int64_t{1} << 24;
  // After so many failures the bound rises, although smaller values are left.
  constexpr int kAttemptsPerBound = 4;
  if (++attempts_ % kAttemptsPerBound == 0) bound_ *= 2 * kSmall;
  for (; bound_ <= kLargestBound; bound_ *= 2 * kSmall) {
    Terms small;
    for (const Term atom : linear_.atoms()) {
      for (const Term pivot : pivotsOf(atom)) {
        const std::int64_t low = std::max<std::int64_t>(pivot->range.low, 0);
        small.push_back(le(pivot, low + bound_) && ge(pivot, -bound_));
      }
    }
    if (small.empty()) return false;
    if (check(allOf(pool_, small)) == Outcome::Possible)
      return isSolution() || fixPivots(pool_.boolean(true));
  }
  return check(pool_.boolean(true)) == Outcome::Possible && fixPivots(pool_.boolean(true));
}

}  // namespace crl
