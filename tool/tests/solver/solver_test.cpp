#include "solver/solver.h"

#include <gtest/gtest.h>

#include "model/arithmetic.h"
#include "solver/integer_system.h"
#include "solver/sample.h"
#include "support/formulas.h"

namespace crl::test {
namespace {

using Number = std::int64_t;
using Point = std::vector<Number>;

/// Counts the answers of a test, so that giving up or a one-sided generator fails it.
class Answers {
 public:
  void add(Outcome outcome) { ++counts_[outcome], ++all_; }

  void expectBothKinds(int mostPercentUnknown) {
    EXPECT_LE(counts_[Outcome::Unknown] * 100, all_ * mostPercentUnknown);
    EXPECT_GE(counts_[Outcome::Possible] * 10, all_);
    EXPECT_GE(counts_[Outcome::Impossible] * 10, all_);
  }

 private:
  std::map<Outcome, int> counts_;
  int all_ = 0;
};

/// Row `i` has bit `i` as its reason.
IntegerSystem randomSystem(Random& random) {
  IntegerSystem system;
  for (Number left = random.between(2, 4); left > 0; --left) {
    const Number low = random.between(-4, 2);
    system.bounds.push_back({{low, low + random.between(1, 6)}});
  }
  for (Number left = random.between(1, 5); left > 0; --left) {
    Row row{.constant = random.between(-14, 14),
            .isEquation = random.percent(20),
            .reasons = Reasons{1} << system.rows.size()};
    for (int variable = 0; variable < std::ssize(system.bounds); ++variable) {
      const Number coefficient = random.between(-11, 11);
      if (coefficient != 0 && random.percent(80)) row.entries.push_back({variable, coefficient});
    }
    system.rows.push_back(row);
    if (!random.percent(35)) continue;
    // A thin slab has real points but may have no integer one.
    for (Row::Entry& entry : row.entries) entry.coefficient *= -1;
    system.rows.push_back(
        {row.entries, -row.constant - random.between(1, 3), false, row.reasons << 1U});
  }
  return system;
}

bool holdsAt(const IntegerSystem& system, const Point& point, Reasons chosen) {
  for (std::size_t i = 0; i < system.bounds.size(); ++i) {
    if (!Interval{point.at(i), point.at(i)}.within(system.bounds[i].range)) return false;
  }
  for (const Row& row : system.rows) {
    if ((row.reasons & chosen) == 0) continue;
    Number sum = row.constant;
    for (const auto [variable, coefficient] : row.entries) sum += coefficient * point[variable];
    if (row.isEquation ? sum != 0 : sum > 0) return false;
  }
  return true;
}

bool hasSolution(const IntegerSystem& system, Reasons chosen, Point& point) {
  if (point.size() == system.bounds.size()) return holdsAt(system, point, chosen);
  const Interval range = system.bounds[point.size()].range;
  for (point.push_back(range.low); point.back() <= range.high; ++point.back()) {
    if (hasSolution(system, chosen, point)) return true;
  }
  point.pop_back();
  return false;
}

TEST(IntegerSystems, AgreeWithBruteForce) {
  Answers answers;
  for (int seed = 0; seed < 10'000; ++seed) {
    Random random(seed);
    const IntegerSystem system = randomSystem(random);
    Number work = limits::kWorkPerQuery;
    const IntegerSystem::Result result = IntegerSystem(system).solve(work);
    answers.add(result.outcome);
    if (result.outcome == Outcome::Possible) {
      ASSERT_TRUE(holdsAt(system, result.values, ~Reasons{0})) << "seed " << seed;
    } else if (result.outcome == Outcome::Impossible) {
      Point point;  // The rows that it blames have to be enough.
      ASSERT_FALSE(hasSolution(system, result.reasons, point)) << "seed " << seed;
    }
  }
  answers.expectBothKinds(2);
}

/// Several conditions at once, or nearly all would be possible.
Formula conjunction(Formulas& formulas) {
  Formula all = formulas.condition(2);
  const Formula more = formulas.condition(2);
  all.term = all.term && more.term;
  all.text += " and " + more.text;
  std::ranges::transform(all.values, more.values, all.values.begin(), std::multiplies());
  return all;
}

void compareWithBruteForce(LinearSolver& solver, int seeds) {
  Answers answers;
  for (int seed = 0; seed < seeds; ++seed) {
    Formulas formulas(seed, /*linear=*/true);
    const Formula formula = conjunction(formulas);
    if (formula.term.is(Op::Constant)) continue;
    Number work = limits::kWorkPerQuery;
    solver.add(formula.term);
    const Outcome outcome = solver.check(formulas.pool.boolean(true), work);
    solver.clear();
    answers.add(outcome);
    if (outcome == Outcome::Unknown) continue;
    ASSERT_EQ(outcome == Outcome::Possible, llvm::is_contained(formula.values, 1))
        << "seed " << seed << ": " << formula.text;
  }
  answers.expectBothKinds(2);
}

TEST(LinearSolving, CaseSplitterAgreesWithBruteForce) {
  compareWithBruteForce(*makeCaseSplitter(), 3000);
}

TEST(LinearSolving, Z3AgreesWithBruteForce) { compareWithBruteForce(*makeZ3Solver(), 300); }

bool isSolution(Valuation values, const Formula& formula, const Formulas& formulas) {
  for (std::size_t point = 0; point < formula.values.size(); ++point) {
    const auto agrees = [&](const Formula& v) { return values.exactly(v.term) == v.values[point]; };
    if (llvm::all_of(formulas.variables, agrees)) return formula.values[point] == 1;
  }
  return false;
}

TEST(Solving, NonLinearConditionsAgreeWithBruteForce) {
  Answers answers;
  for (int seed = 0; seed < 3000; ++seed) {
    Formulas formulas(seed, /*linear=*/false);
    const Formula formula = conjunction(formulas);
    if (formula.term.is(Op::Constant)) continue;
    LinearSolvers linear;
    Solver solver(linear);
    const Query query{formula.term, formulas.pool.boolean(true)};
    const Outcome outcome = solver.solve(query);
    answers.add(outcome);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + formula.text);
    if (outcome == Outcome::Impossible) {
      ASSERT_FALSE(llvm::is_contained(formula.values, 1));
    } else if (outcome == Outcome::Possible) {
      const Term objective = formulas.variables[0].term;
      ASSERT_TRUE(isSolution(solver.smallestSolution(query, objective), formula, formulas));
    }
  }
  answers.expectBothKinds(3);
}

TEST(Solving, RecallsAnAnswerWithItsSolutionInTheTermsOfAnotherPool) {
  int recalled = 0;
  EarlierAnswers earlier;
  for (int seed = 0; seed < 1200; ++seed) {
    Formulas formulas(seed / 2, /*linear=*/false);
    const Formula formula = conjunction(formulas);
    const Query query{formula.term, formulas.pool.boolean(true)};
    const QueryShape shape(query);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + formula.text);
    if (std::optional<EarlierAnswers::Answer> known = earlier.find(shape)) {
      ++recalled;
      ASSERT_TRUE(known->outcome == Outcome::Possible ? known->solution.exactly(formula.term) == 1
                                                      : !llvm::is_contained(formula.values, 1));
      continue;
    }
    LinearSolvers linear;
    Solver solver(linear);
    const Outcome outcome = solver.solve(query);
    if (outcome == Outcome::Possible)
      earlier.add(shape, {outcome, 0, solver.smallestSolution(query, {})});
    if (outcome == Outcome::Impossible) earlier.add(shape, {outcome});
  }
  EXPECT_GT(recalled, 500);
}

TEST(Solving, TellsApartQueriesThatDifferInARangeOrInWhichSymbolsAreOne) {
  LinearSolvers linear;
  const auto outcomeOf = [&](std::int64_t most, bool isSquare) {
    TermPool pool;
    const Term x = pool.variable({Role::Parameter, "x", {0, most}});
    const Term y = isSquare ? x : pool.variable({Role::Parameter, "y", {0, most}});
    return Solver(linear).solve(eq(x * y, 35));
  };
  EXPECT_EQ(outcomeOf(7, false), Outcome::Possible);
  EXPECT_EQ(outcomeOf(6, false), Outcome::Impossible);
  EXPECT_EQ(outcomeOf(7, true), Outcome::Impossible);
}

TEST(Sampling, MeetsARatioOfSizes) {
  TermPool pool;
  const Term width = pool.variable({Role::Parameter, "width", Interval::atLeast(1)});
  const Term heads = pool.variable({Role::Parameter, "heads", Interval::atLeast(1)});
  const Term facts = eq(mod(width, heads), 0) && eq(div(width, heads), 128);
  EXPECT_EQ(sampleNear(facts, 64).value_or(Valuation()).exactly(facts), 1);
}

TEST(Solving, FindsTheSmallestSolutionOfUnboundedVariables) {
  TermPool pool;
  const Term x = pool.variable({Role::Parameter, "x", Interval::atLeast(0)});
  const Query query{eq(mod(x, 7), 3) && eq(mod(x, 5), 4), pool.boolean(true)};
  LinearSolvers linear;
  Solver solver(linear);
  ASSERT_EQ(solver.solve(query), Outcome::Possible);
  EXPECT_EQ(solver.smallestSolution(query, x).exactly(x), 24);
}

}  // namespace
}  // namespace crl::test
