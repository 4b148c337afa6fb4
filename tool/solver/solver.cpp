#include "solver/solver.h"

#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/rewrite.h"
#include "solver/cases.h"
#include "solver/enumeration.h"
#include "solver/lemmas.h"
#include "solver/sample.h"
#include "solver/simplify.h"

namespace crl {
namespace {

/// One query's way from its linear abstraction to a refutation or to a true solution.
class Refinement {
 public:
  Refinement(LinearSolver& linear, const Query& query, std::int64_t budget)
      : work(budget), linear_(linear), query_(query), pool_(query.core.pool()) {}

  Outcome run() {
    linear_.clear();
    state(query_.core);
    hasRest_ = query_.rest.isTrue();
    for (unsigned round = 0; round < limits::kSolverRounds; ++round) {
      if (const Outcome outcome = check(pool_.boolean(true)); outcome != Outcome::Possible) {
        linearGaveUp = outcome == Outcome::Unknown && !isTooLarge();
        return outcome;
      }
      if (hasRest_ && isSolution()) return Outcome::Possible;
      constexpr unsigned kRoundsBetweenAttempts = 4;
      if (addBrokenLemmas() && round % kRoundsBetweenAttempts != kRoundsBetweenAttempts - 1)
        continue;
      if (!std::exchange(hasRest_, true)) {
        state(query_.rest);
      } else if (solveWithSmallPivots()) {
        return Outcome::Possible;
      }
    }
    return Outcome::Unknown;
  }

  /// Call after `run` has found a solution.
  Valuation minimise(llvm::ArrayRef<Term> objectives) {
    Valuation best = values;
    Term bounds = pool_.boolean(true);
    for (const Term objective : objectives) {
      std::int64_t low = std::max<std::int64_t>(objective->range.low, 0);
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

  Valuation values;
  std::int64_t work;  ///< What is left.
  bool linearGaveUp = false;

 private:
  static constexpr std::int64_t kSmall = 4;

  void add(Term condition) {
    if (!condition.isTrue()) linear_.add(condition);
    defineAtoms();
  }

  bool isTooLarge() const {
    return linear_.atoms().size() > limits::kAtomsPerQuery || pool_.isExhausted();
  }

  void defineAtoms() {
    while (defined_ < linear_.atoms().size() && !isTooLarge()) {
      const Term axiom = axiomOf(linear_.atoms()[defined_++]);
      if (axiom.isTrue()) continue;
      digits_.learnFrom(axiom);
      congruences_.learnFrom(axiom);
      linear_.add(axiom);
    }
  }

  void state(Term condition) {
    digits_.learnFrom(condition);
    congruences_.learnFrom(condition);
    add(condition);
  }

  Outcome check(Term assumed) {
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

  bool addBrokenLemmas() {
    const bool isTrue =
        values.exactly(query_.core) == 1 && (!hasRest_ || values.exactly(query_.rest) == 1);
    constexpr std::int64_t kWorkPerAtom = 100;
    if (!isTrue) work -= kWorkPerAtom * std::ssize(linear_.atoms());
    const Terms digits = isTrue || work < 0 ? Terms() : digits_.brokenBy(values, linear_.atoms());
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

  bool isSolution() {
    return values.exactly(query_.core) == 1 && values.exactly(query_.rest) == 1 &&
           congruences_.brokenBy(values).empty();
  }

  /// Makes the query linear at the present values of its pivots, and solves that.
  bool fixPivots(Term assumed) {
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
    constexpr int kMostRepairs = 4;
    for (int repair = 0; repair < kMostRepairs && check(linearCase) == Outcome::Possible;
         ++repair) {
      if (isSolution()) return true;
      if (!addBrokenLemmas()) break;
    }
    for (const Term lemma : lemmas) add(lemma);
    return false;
  }

  /// Few values make the pivots quick to exhaust, so the bound on them rises only when it must.
  bool solveWithSmallPivots() {
    constexpr std::int64_t kLargestBound = std::int64_t{1} << 24;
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

  LinearSolver& linear_;
  const Query& query_;
  TermPool& pool_;
  DigitLemmas digits_;
  Congruences congruences_;
  llvm::DenseSet<Term> stated_;
  std::size_t defined_ = 0;
  std::int64_t bound_ = kSmall;
  int attempts_ = 0;
  bool hasRest_ = false;
};

}  // namespace

Outcome Solver::solve(const Query& posed) {
  const Query query = propagateEqualities(posed);
  const Term whole = query.core && query.rest;
  if (whole.is(Op::Constant)) return whole.isTrue() ? Outcome::Possible : Outcome::Impossible;
  if (const auto known = answers_.find({query.core, query.rest}); known != answers_.end())
    return known->second.outcome;
  if (spent_ > limits::kWorkPerLaunch) return Outcome::Unknown;
  const bool wasInHaste = isInHaste();
  const Term coarse = coarsened(whole);
  Answer answer =
      2 * coarse->size < whole->size && refutesQuickly(coarse, 4 * limits::kLeastWorkPerQuery)
          ? Answer{Outcome::Impossible}
          : refine(*linear_.quick, query, limits::kWorkPerQuery);
  if (answer.outcome == Outcome::Unknown) {
    if (auto special = solveAtSampleArguments(query)) answer = std::move(*special);
  }
  if (answer.outcome == Outcome::Unknown && !wasInHaste) {
    if (auto exact = solveByCases(query, spent_ + 2 * limits::kWorkPerQuery))
      answer = std::move(*exact);
  }
  if (answer.linearGaveUp && linear_.z3Credit > 0) {
    if (!linear_.z3) linear_.z3 = makeZ3Solver();
    answer = refine(*linear_.z3, query, limits::kWorkPerQuery);
    if (answer.outcome == Outcome::Unknown) --linear_.z3Credit;
  }
  return answers_.try_emplace({query.core, query.rest}, std::move(answer)).first->second.outcome;
}

bool Solver::refutesQuickly(Term condition, std::int64_t work) {
  if (condition.is(Op::Constant)) return condition.isFalse();
  const Query query = propagateEqualities({condition, condition.pool().boolean(true)});
  return query.core.isFalse() ||
         Refinement(*linear_.quick, query, work).run() == Outcome::Impossible;
}

bool Solver::isInHaste() const { return linear_.wastedOnKernel > limits::kWastedWorkBeforeHaste; }

Solver::Answer Solver::refine(LinearSolver& linear, const Query& query, std::int64_t work) {
  const std::int64_t budget =
      std::max(work >> std::min<std::int64_t>(
                           3 * (linear_.wastedOnKernel / limits::kWastedWorkBeforeHaste), 30),
               limits::kLeastWorkPerQuery);
  Refinement refinement(linear, query, budget);
  const Outcome outcome = refinement.run();
  spent_ += budget - refinement.work;
  if (outcome == Outcome::Unknown) linear_.wastedOnKernel += budget - refinement.work;
  return {outcome, refinement.linearGaveUp, query,
          outcome == Outcome::Possible ? std::move(refinement.values) : Valuation()};
}

/// Gives up once `spent_` has passed `limit`.
std::optional<Solver::Answer> Solver::solveByCases(const Query& query, std::int64_t limit) {
  const std::optional<Terms> solutions = enumerateSolutions(query.core);
  const Terms cases = solutions ? *solutions : casesOf(query);
  if (!solutions && cases.empty()) return std::nullopt;
  // Steps on the way to an answer are not wasted.
  const std::int64_t spentBefore = spent_;
  const std::int64_t wastedBefore = linear_.wastedOnKernel;
  std::optional<Answer> answer = Answer{Outcome::Impossible};
  for (const Term fixed : cases) {
    const Query special = propagateEqualities({query.core && fixed, query.rest});
    if ((special.core && special.rest).isFalse()) continue;
    answer = refine(*linear_.quick, special, 2 * limits::kLeastWorkPerQuery);
    if (answer->outcome == Outcome::Unknown) {
      const bool goesOn = !solutions && fixed.is(Op::IsZero) && spent_ < limit;
      answer = goesOn ? solveByCases(special, limit) : std::nullopt;
    }
    if (!answer || answer->outcome == Outcome::Possible) break;
  }
  linear_.wastedOnKernel = wastedBefore + (answer ? 0 : spent_ - spentBefore);
  return answer;
}

/// With its arguments fixed, most of a query is linear.
std::optional<Solver::Answer> Solver::solveAtSampleArguments(const Query& query) {
  TermPool& pool = query.core.pool();
  const Term whole = query.core && query.rest;
  const Terms arguments = collect(whole, kParameter, [](Term t) { return t.is(Role::Parameter); });
  if (arguments.empty()) return std::nullopt;
  Terms literals = conjunctsOf(whole);
  llvm::erase_if(literals, [](Term literal) { return literal.has(kVarying); });
  const Term uniform = allOf(pool, literals);
  for (const std::int64_t size : {3, 64}) {
    const auto [sample, isNew] = samples_.try_emplace({uniform, size});
    if (isNew) sample->second = sampleNear(uniform, size);
    if (!sample->second) continue;
    Terms fixed{query.core};
    for (const Term argument : arguments) {
      const std::int64_t value = contains(uniform, argument)
                                     ? sample->second->exactly(argument).value_or(size)
                                     : std::clamp(size, argument->range.low, argument->range.high);
      fixed.push_back(eq(argument, value));
    }
    Answer special = refine(*linear_.quick, propagateEqualities({allOf(pool, fixed), query.rest}),
                            4 * limits::kLeastWorkPerQuery);
    if (special.outcome == Outcome::Possible) return special;
  }
  return std::nullopt;
}

Valuation Solver::smallestSolution(const Query& posed, llvm::ArrayRef<Term> objectives) {
  const Query query = propagateEqualities(posed);
  const auto known = answers_.find({query.core, query.rest});
  if (known == answers_.end()) return {};
  Refinement refinement(*linear_.quick, known->second.solved, limits::kWorkPerQuery);
  return refinement.run() == Outcome::Possible ? refinement.minimise(objectives)
                                               : known->second.solution;
}

}  // namespace crl
