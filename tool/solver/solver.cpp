#include "solver/solver.h"

#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/rewrite.h"
#include "solver/cases.h"
#include "solver/enumeration.h"
#include "solver/refinement.h"
#include "solver/sample.h"
#include "solver/simplify.h"

namespace crl {
namespace {

/// For a simplified form of a query: a coarser one, or one with its arguments fixed.
constexpr std::int64_t kWorkPerShortcut = 4 * limits::kLeastWorkPerQuery;
/// For one case of a query that has been split, and for all of them.
constexpr std::int64_t kWorkPerCase = 2 * limits::kLeastWorkPerQuery;
constexpr std::int64_t kWorkOnAllCases = 2 * limits::kWorkPerQuery;
/// Arguments are tried at a size that leaves a ragged edge, and at one that fills usual tiles.
constexpr std::int64_t kSampleSizes[] = {3, 64};

/// `work`, cut to an eighth for each time that the kernel has wasted its allowance.
std::int64_t throttled(std::int64_t work, std::int64_t wasted) {
  constexpr std::int64_t kBitsPerCut = 3;
  constexpr std::int64_t kLongestShift = 30;  // Nothing is left of any budget by then.
  const std::int64_t cuts = wasted / limits::kWastedWorkBeforeThrottling;
  return std::max(work >> std::min(kBitsPerCut * cuts, kLongestShift), limits::kLeastWorkPerQuery);
}

}  // namespace

Outcome Solver::solve(const Query& posed) {
  const Query query = propagateEqualities(posed);
  const Term whole = query.core && query.rest;
  if (whole.is(Op::Constant)) return whole.isTrue() ? Outcome::Possible : Outcome::Impossible;
  if (const auto known = answers_.find({query.core, query.rest}); known != answers_.end())
    return known->second.outcome;
  if (isExhausted()) return Outcome::Unknown;
  return answers_.try_emplace({query.core, query.rest}, recallOrDecide(query))
      .first->second.outcome;
}

Solver::Answer Solver::recallOrDecide(const Query& query) {
  const QueryShape shape(query);
  if (std::optional<EarlierAnswers::Answer> known = linear_.earlier.find(shape)) {
    linear_.wastedOnKernel += known->wastedWork;
    return {known->outcome, false, query, std::move(known->solution)};
  }
  const std::int64_t wasted = linear_.wastedOnKernel;
  Answer answer = decide(query);
  // A pool that is exhausted cuts a query short, and the next launch has a new one.
  if (!query.core.pool().isExhausted()) {
    const bool isOpen = answer.outcome == Outcome::Unknown;
    linear_.earlier.add(
        shape, {answer.outcome, isOpen ? linear_.wastedOnKernel - wasted : 0, answer.solution});
  }
  return answer;
}

Solver::Answer Solver::decide(const Query& query) {
  const Term whole = query.core && query.rest;
  const bool wasThrottled = isThrottled();
  const Term coarse = coarsened(whole);
  Answer answer = 2 * coarse->size < whole->size && refutesQuickly(coarse, kWorkPerShortcut)
                      ? Answer{Outcome::Impossible}
                      : refine(*linear_.quick, query, limits::kWorkPerQuery);
  if (answer.outcome == Outcome::Unknown) {
    if (auto special = solveAtSampleArguments(query)) answer = std::move(*special);
  }
  if (answer.outcome == Outcome::Unknown && !wasThrottled) {
    if (auto exact = solveByCases(query, spent_ + kWorkOnAllCases)) answer = std::move(*exact);
  }
  if (answer.linearGaveUp && linear_.z3Credit > 0) {
    if (!linear_.z3) linear_.z3 = makeZ3Solver();
    answer = refine(*linear_.z3, query, limits::kWorkPerQuery);
    if (answer.outcome == Outcome::Unknown) --linear_.z3Credit;
  }
  return answer;
}

bool Solver::refutesQuickly(Term condition, std::int64_t work) {
  if (condition.is(Op::Constant)) return condition.isFalse();
  const Query query = propagateEqualities({condition, condition.pool().boolean(true)});
  return query.core.isFalse() ||
         Refinement(*linear_.quick, query, work).run() == Outcome::Impossible;
}

bool Solver::isThrottled() const {
  return linear_.wastedOnKernel > limits::kWastedWorkBeforeThrottling;
}

bool Solver::mayHold(Term premises) {
  // Most premises hold at an ordinary size, and a few trials show that faster than the solver.
  constexpr std::int64_t kOrdinarySize = 64;
  constexpr int kTrials = 24;
  return sampleNear(premises, kOrdinarySize, kTrials).has_value() || !refutesQuickly(premises);
}

Solver::Answer Solver::refine(LinearSolver& linear, const Query& query, std::int64_t work) {
  const std::int64_t budget = throttled(work, linear_.wastedOnKernel);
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
    answer = refine(*linear_.quick, special, kWorkPerCase);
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
  for (const std::int64_t size : kSampleSizes) {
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
                            kWorkPerShortcut);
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
