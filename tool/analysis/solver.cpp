#include "analysis/solver.h"

#include <llvm/Support/raw_ostream.h>

#include "analysis/lemmas.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// One query's way from its linear abstraction to a refutation or to a true solution.
class Refinement {
 public:
  Refinement(LinearSolver& linear, const Query& query, std::size_t& checks)
      : linear_(linear), query_(query), pool_(query.core.pool()), checks_(checks) {}

  Outcome run() {
    linear_.clear();
    state(query_.core);
    bool hasRest = false;
    for (unsigned round = 0; round < limits::kSolverRounds; ++round) {
      if (const Outcome outcome = check({}); outcome != Outcome::Possible) return outcome;
      const bool isTrue = values_.exactly(query_.core) == 1;
      const Terms broken = isTrue ? Terms() : digits_.brokenBy(values_, linear_.atoms());
      for (const Term lemma : broken) add(lemma);
      constexpr unsigned kRoundsBetweenAttempts = 4;
      if (!broken.empty() && round % kRoundsBetweenAttempts != kRoundsBetweenAttempts - 1) continue;
      if (!hasRest && !query_.rest.isTrue()) {
        hasRest = true;
        state(query_.rest);
        if (const Outcome outcome = check({}); outcome != Outcome::Possible) return outcome;
      }
      if (isSolution() || solveWithFixedPivots()) return Outcome::Possible;
    }
    return Outcome::Unknown;
  }

  /// Call after `run` has found a solution.
  Valuation minimise(llvm::ArrayRef<Term> objectives) {
    Valuation best = values_;
    Terms bounds;
    for (const Term objective : objectives) {
      std::int64_t low = std::max<std::int64_t>(objective->range.low, 0);
      constexpr int kMostSteps = 10;
      for (int step = 0; step < kMostSteps; ++step) {
        const std::int64_t high = best.exactly(objective).value_or(low);
        if (low >= high) break;
        // Small values are the likely ones, so the search grows from below.
        const std::int64_t guess = step == 0 ? low : std::min(low + (high - low) / 2, 2 * low + kSmall);
        bounds.push_back(le(objective, guess) && ge(objective, 0));
        if (check(bounds) == Outcome::Possible && (isSolution() || fixPivots(bounds))) {
          best = values_;
        } else {
          low = guess + 1;
        }
        bounds.pop_back();
      }
      if (const auto value = best.exactly(objective)) bounds.push_back(eq(objective, *value));
    }
    return best;
  }

 private:
  static constexpr std::int64_t kSmall = 4;

  void add(Term condition) {
    if (!condition.isTrue()) linear_.add(condition);
    while (defined_ < linear_.atoms().size()) {
      const Term axiom = axiomOf(linear_.atoms()[defined_++]);
      if (axiom.isTrue()) continue;
      digits_.learnFrom(axiom);
      linear_.add(axiom);
    }
  }

  void state(Term condition) {
    digits_.learnFrom(condition);
    add(condition);
  }

  Outcome check(llvm::ArrayRef<Term> assumed) {
    if (++checks_ > limits::kSolverChecksPerKernel) return Outcome::Unknown;
    const Outcome outcome = linear_.check(assumed);
    if (outcome != Outcome::Possible) return outcome;
    values_ = {};
    for (const Term atom : linear_.atoms()) {
      const auto value = linear_.valueOf(atom);
      if (!value) return Outcome::Unknown;
      values_.set(atom, *value);
    }
    return outcome;
  }

  /// The query holds when it is computed, and no function has two values at one point.
  bool isSolution() {
    if (values_.exactly(query_.core) != 1 || values_.exactly(query_.rest) != 1) return false;
    const llvm::ArrayRef<Term> atoms = linear_.atoms();
    const auto same = [&](Term a, Term b) { return values_.exactly(a) == values_.exactly(b); };
    for (const auto [index, a] : llvm::enumerate(atoms)) {
      if (!a.is(Op::Apply) || a->operands.empty()) continue;
      for (const Term b : atoms.take_front(index)) {
        if (a->symbol == b->symbol && !same(a, b) && llvm::equal(a->operands, b->operands, same)) return false;
      }
    }
    return true;
  }

  /// Makes the query linear at the present values of its pivots, and solves that.
  bool fixPivots(Terms assumed) {
    const std::vector<Term> atoms(linear_.atoms());
    Terms lemmas;
    for (const Term atom : atoms) {
      const Terms pivots = pivotsOf(atom);
      for (const Term pivot : pivots) {
        if (const auto value = values_.asGiven(pivot)) lemmas.push_back(eq(pivot, *value));
      }
      if (!pivots.empty()) add(lemmaAtValues(atom, values_));
    }
    if (lemmas.empty()) return false;
    assumed.push_back(allOf(pool_, lemmas));
    return check(assumed) == Outcome::Possible && isSolution();
  }

  /// Few values make the pivots quick to exhaust, so the bound on them rises only when it must.
  bool solveWithFixedPivots() {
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
      if (check(allOf(pool_, small)) == Outcome::Possible) return isSolution() || fixPivots({});
    }
    return check({}) == Outcome::Possible && fixPivots({});
  }

  LinearSolver& linear_;
  const Query& query_;
  TermPool& pool_;
  std::size_t& checks_;
  DigitLemmas digits_;
  Valuation values_;
  std::size_t defined_ = 0;
  std::int64_t bound_ = kSmall;
  int attempts_ = 0;
};

}  // namespace

Outcome Solver::solve(const Query& query) {
  const Term whole = query.core && query.rest;
  if (whole.is(Op::Constant)) return whole.isTrue() ? Outcome::Possible : Outcome::Impossible;
  const auto [entry, isNew] = outcomes_.try_emplace({query.core, query.rest}, Outcome::Unknown);
  if (isNew && checks_ < limits::kSolverChecksPerKernel) {
    const auto c0 = checks_; const auto t0 = clock(); // DEBUG
    entry->second = Refinement(linear_, query, checks_).run();
    if (getenv("CRL_TRACE")) { llvm::errs() << "QUERY " << "UPK"[int(entry->second)] << " checks " << checks_ - c0 << " us " << clock() - t0 << "\n"; if (getenv("CRL_TRACE")[0] == '2') { for (Term t : conjunctsOf(query.core)) llvm::errs() << "   " << toString(t) << "\n"; for (Term t : conjunctsOf(query.rest)) llvm::errs() << "   r " << toString(t) << "\n"; } } // DEBUG
  }
  return entry->second;
}

std::optional<Valuation> Solver::smallestSolution(const Query& query, llvm::ArrayRef<Term> objectives) {
  std::size_t checks = 0;
  Refinement refinement(linear_, query, checks);
  if (refinement.run() != Outcome::Possible) return std::nullopt;
  return refinement.minimise(objectives);
}

}  // namespace crl
