#pragma once

// The solver decides whether a condition on integers has a solution, and gives one if it has.
//
// Index arithmetic multiplies variables, so it works by incremental linearisation (Cimatti et al.,
// "Incremental Linearization for Satisfiability and Verification Modulo Nonlinear Arithmetic and
// Transcendental Functions", TOCL 2018). Each product is a variable of its own, and a lemma about
// it is added only when a solution breaks one. The linear problems go to a case splitter over the
// Omega test (Pugh, "The Omega test: a fast and practical integer programming algorithm for
// dependence analysis", 1991), and to Z3 if that gives up.
//
// The problem is undecidable and work is bounded (model/limits.h), so it can miss both proofs and
// solutions. It then answers `Unknown`.

#include "model/limits.h"
#include "solver/earlier_answers.h"
#include "solver/linear_solver.h"
#include "solver/query.h"
#include "solver/valuation.h"

namespace crl {

/// What the launches of one unit share. Z3 is started when it is first needed.
struct LinearSolvers {
  std::unique_ptr<LinearSolver> quick = makeCaseSplitter();
  std::unique_ptr<LinearSolver> z3;
  std::int64_t wastedOnKernel = 0;  ///< On open queries, over the launches of the present kernel.
  int z3Credit = limits::kZ3FailuresPerKernel;
  EarlierAnswers earlier;  ///< Of the present kernel, whose verdicts no other may bear on.

  void startKernel() {
    earlier.clear();
    wastedOnKernel = 0;
    z3Credit = limits::kZ3FailuresPerKernel;
  }
};

/// Decides non-linear conditions by refining linear ones. Every solution is checked by evaluating
/// the query. One solver serves one launch, and has that launch's budget.
class Solver {
 public:
  explicit Solver(LinearSolvers& linear) : linear_(linear) {}

  Outcome solve(const Query& posed);
  Outcome solve(Term condition) { return solve({condition, condition.pool().boolean(true)}); }
  /// Tries briefly, for conditions that almost always have a solution.
  bool refutesQuickly(Term condition, std::int64_t work = limits::kLeastWorkPerQuery);
  /// False only if `premises`, which are about sizes, surely contradict each other.
  bool mayHold(Term premises);
  /// A solution in which `objectives` are small, the first ones above all. `solve` must have found
  /// one.
  Valuation smallestSolution(const Query& posed, llvm::ArrayRef<Term> objectives);
  /// A query on this kernel has spent its whole budget in vain.
  bool hasFailed() const { return linear_.wastedOnKernel >= limits::kWorkPerQuery; }
  /// Much work on this kernel has been in vain, so its queries get less.
  bool isThrottled() const;
  /// The launch's budget is spent.
  bool isExhausted() const { return spent_ > limits::kWorkPerLaunch; }

 private:
  struct Answer {
    Outcome outcome = Outcome::Unknown;
    bool linearGaveUp = false;
    Query solved;  ///< The query, or a special case of it.
    Valuation solution;
  };

  Answer recallOrDecide(const Query& query);
  Answer decide(const Query& query);
  Answer refine(LinearSolver& linear, const Query& query, std::int64_t work);
  std::optional<Answer> solveByCases(const Query& query, std::int64_t limit);
  std::optional<Answer> solveAtSampleArguments(const Query& query);

  LinearSolvers& linear_;
  llvm::DenseMap<std::pair<Term, Term>, Answer> answers_;
  llvm::DenseMap<std::pair<Term, std::int64_t>, std::optional<Valuation>> samples_;
  std::int64_t spent_ = 0;
};

}  // namespace crl
