#include "solver/integer_system.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <optional>

#include "solver/row_simplifier.h"

namespace crl {
namespace {

using Result = IntegerSystem::Result;
using Bound = IntegerSystem::Bound;

/// The Omega test's cases where an elimination is inexact. Their number grows with coefficients.
constexpr std::int64_t kMostSplinters = 48;

/// Removes one variable after another: by an equation where there is one, and else by Fourier and
/// Motzkin's method, which replaces its rows with their "shadow" on the other variables.
class Elimination : RowSimplifier {
 public:
  using RowSimplifier::RowSimplifier;

  Result run() {
    Result result = reduce();
    if (result.outcome != Outcome::Possible) return result;
    for (const Step& step : llvm::reverse(steps_)) {
      if (!extend(step, result.values)) return {};
    }
    return result;
  }

 private:
  /// How to get a variable's value from those that were left after it.
  struct Step {
    int variable;
    bool isDefinition;  ///< It equals its one row. Else its rows bound it.
    llvm::SmallVector<Row, 2> rows;
  };

  Result reduce() {
    while (true) {
      if (!simplify()) return {Outcome::Impossible, conflict_, {}};
      if (work_ < 0 || overflowed_) return {};
      if (rows_.empty()) break;
      if (eliminateEquation()) continue;
      if (!mergeParallelRows()) return {Outcome::Impossible, conflict_, {}};
      if (eliminateEquation()) continue;
      const auto [variable, isExact] = cheapestVariable();
      Step step = takeRowsOf(variable);
      if (!isExact) return solveInexactly(step);
      addShadow(step, false, rows_);
      steps_.push_back(std::move(step));
      dropOneSidedVariables();
    }
    Result result{Outcome::Possible, 0, {}};
    for (const Bound& bound : bounds_)
      result.values.push_back(std::clamp<std::int64_t>(0, bound.range.low, bound.range.high));
    return result;
  }

  /// Turns a variable's bounds into rows.
  template <typename Rows>
  void releaseBounds(int variable, Rows& into) {
    const Bound bound = std::exchange(bounds_[variable], {});
    if (bound.range.boundedBelow())
      into.push_back({{{variable, -1}}, bound.range.low, false, bound.lowReasons});
    if (bound.range.boundedAbove())
      into.push_back({{{variable, 1}}, -bound.range.high, false, bound.highReasons});
  }

  std::int64_t widthOf(int variable) const {
    return bounds_[variable].range.high / 2 - bounds_[variable].range.low / 2;
  }

  /// Solves for a variable with coefficient 1, or takes a step of Euclid's algorithm towards one.
  bool eliminateEquation() {
    const Row* equation = nullptr;
    Row::Entry pivot{};
    const auto cost = [&](Row::Entry e) {
      return std::pair(std::abs(e.coefficient), -widthOf(e.variable));
    };
    for (const Row& row : rows_) {
      if (!row.isEquation) continue;
      for (const Row::Entry entry : row.entries) {
        if (equation != nullptr && cost(pivot) <= cost(entry)) continue;
        equation = &row;
        pivot = entry;
      }
    }
    if (equation == nullptr) return false;
    // variable == variable + change
    Row change = pivot.coefficient > 0 ? equation->negated() : *equation;
    const std::int64_t unit = std::abs(pivot.coefficient);
    if (unit > 1) {
      for (Row::Entry& entry : change.entries)
        entry.coefficient = floorDivide(entry.coefficient + unit / 2, unit);
      llvm::erase_if(change.entries, [&](Row::Entry e) {
        return e.coefficient == 0 || e.variable == pivot.variable;
      });
      change.constant = 0;
      change.reasons = 0;
    }
    releaseBounds(pivot.variable, rows_);
    for (Row& row : rows_) {
      if (const std::int64_t c = row.coefficientOf(pivot.variable); c != 0)
        row = combine(row, 1, change, c);
    }
    steps_.push_back({pivot.variable, true, {combine({{{pivot.variable, 1}}}, 1, change, 1)}});
    return true;
  }

  struct Usage {
    int rows[2] = {0, 0};  ///< As a lower bound, and as an upper one.
    bool isUnit[2] = {true, true};
  };

  void countUsage() {
    usage_.assign(bounds_.size(), {});
    for (const Row& row : rows_) {
      for (const auto [variable, coefficient] : row.entries) {
        const int side = coefficient > 0 ? 1 : 0;
        ++usage_[variable].rows[side];
        usage_[variable].isUnit[side] &= std::abs(coefficient) == 1;
      }
    }
  }

  /// A variable that only pushes its rows one way can sit at its far bound.
  void dropOneSidedVariables() {
    countUsage();
    for (int variable = 0; variable < std::ssize(bounds_); ++variable) {
      const Usage& use = usage_[variable];
      const Interval range = bounds_[variable].range;
      const bool isFree = use.rows[0] == 0 ? use.rows[1] > 0 && !range.boundedBelow()
                                           : use.rows[1] == 0 && !range.boundedAbove();
      if (isFree) steps_.push_back(takeRowsOf(variable));
    }
  }

  /// The variable whose elimination adds the fewest rows, and whether its shadow is exact.
  std::pair<int, bool> cheapestVariable() {
    countUsage();
    std::optional<std::tuple<bool, int, int>> best;
    for (int variable = 0; variable < std::ssize(bounds_); ++variable) {
      const auto& [rows, isUnit] = usage_[variable];
      if (rows[0] + rows[1] == 0) continue;
      const Interval range = bounds_[variable].range;
      const int growth = rows[0] * rows[1] - (range.boundedAbove() ? 0 : rows[0]) -
                         (range.boundedBelow() ? 0 : rows[1]);
      const std::tuple cost(!isUnit[0] && !isUnit[1], growth, variable);
      if (!best || cost < *best) best = cost;
    }
    return {std::get<2>(*best), !std::get<0>(*best)};
  }

  Step takeRowsOf(int variable) {
    Step step{variable, false, {}};
    for (std::size_t i = rows_.size(); i-- > 0;) {
      if (rows_[i].coefficientOf(variable) == 0) continue;
      step.rows.push_back(std::move(rows_[i]));
      removeRow(i);
    }
    releaseBounds(variable, step.rows);
    return step;
  }

  /// Where the real shadow has room for a number between the bounds, the dark one has for an
  /// integer.
  void addShadow(const Step& step, bool isDark, std::vector<Row>& into) {
    for (const Row& lower : step.rows) {
      const std::int64_t b = -lower.coefficientOf(step.variable);
      if (b <= 0) continue;
      for (const Row& upper : step.rows) {
        const std::int64_t a = upper.coefficientOf(step.variable);
        if (a <= 0 || work_ < 0) continue;
        into.push_back(combine(lower, a, upper, b));
        if (isDark) into.back() = combine(into.back(), 1, {{}, a - 1}, b - 1);
      }
    }
  }

  bool extend(const Step& step, std::vector<std::int64_t>& values, Interval* room = nullptr) const {
    Wide low = -kUnbounded;
    Wide high = kUnbounded;
    for (const Row& row : step.rows) {
      Wide rest = row.constant;
      for (const auto [variable, coefficient] : row.entries) {
        if (step.isDefinition || variable != step.variable)
          rest += Wide{values[variable]} * coefficient;
      }
      const std::int64_t own = row.coefficientOf(step.variable);
      if (step.isDefinition) {
        low = high = rest;
      } else if (own > 0) {
        high = std::min(high, floorDivideWide(-rest, own));
      } else {
        low = std::max(low, -floorDivideWide(-rest, -own));
      }
    }
    if (low >= kUnbounded || high <= -kUnbounded) return false;
    if (room != nullptr) *room = {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
    if (low > high) return false;
    values[step.variable] = static_cast<std::int64_t>(std::clamp<Wide>(0, low, high));
    return true;
  }

  Result solveWith(llvm::ArrayRef<Row> more) {
    IntegerSystem system{rows_, bounds_};
    llvm::append_range(system.rows, more);
    return overflowed_ ? Result{} : std::move(system).solve(work_);
  }

  /// The first solution among `cases`, each of which is added to the rows of `step`.
  Result solveCases(const Step& step, llvm::ArrayRef<Row> cases, Reasons reasons) {
    std::vector<Row> rows(step.rows.begin(), step.rows.end());
    for (const Row& row : cases) {
      rows.push_back(row);
      Result result = solveWith(rows);
      if (result.outcome != Outcome::Impossible) return result;
      reasons |= result.reasons;
      rows.pop_back();
    }
    return {Outcome::Impossible, reasons, {}};
  }

  /// The equations that cover the solutions outside the dark shadow, unless they are too many.
  std::optional<std::vector<Row>> splinters(const Step& step, int sign) const {
    std::int64_t largest = 0;
    for (const Row& row : step.rows)
      largest = std::max(largest, row.coefficientOf(step.variable) * sign);
    std::vector<Row> cases;
    for (const Row& row : step.rows) {
      const std::int64_t own = -row.coefficientOf(step.variable) * sign;
      for (std::int64_t slack = 0; slack < own - (own + largest - 1) / largest; ++slack) {
        if (std::ssize(cases) == kMostSplinters) return std::nullopt;
        cases.push_back({row.entries, row.constant + slack, true, row.reasons});
      }
    }
    return cases;
  }

  Result solveInexactly(const Step& step) {
    Interval room{1, 0};
    Reasons reasons = 0;
    for (const bool isDark : {false, true}) {
      std::vector<Row> shadow;
      addShadow(step, isDark, shadow);
      Result result = solveWith(shadow);
      if (result.outcome == Outcome::Possible && extend(step, result.values, &room)) return result;
      if (result.outcome == Outcome::Unknown || (result.outcome == Outcome::Impossible && !isDark))
        return result;
      if (result.outcome == Outcome::Possible && isDark) return {};
      reasons = result.reasons;
    }
    for (const Row& row : step.rows) reasons |= row.reasons;
    auto cases = splinters(step, 1);
    if (const auto other = splinters(step, -1); other && (!cases || other->size() < cases->size()))
      cases = other;
    if (cases) return solveCases(step, *cases, reasons);
    const int variable = step.variable;
    return solveCases(step,
                      {Row{{{variable, 1}}, -room.high}, Row{{{variable, -1}}, room.high + 1}}, 0);
  }

  std::vector<Step> steps_;
  std::vector<Usage> usage_;
};

}  // namespace

Row Row::negated() const {
  Row row = *this;
  for (Row::Entry& entry : row.entries) entry.coefficient = -entry.coefficient;
  row.constant = -row.constant;
  return row;
}

std::int64_t Row::coefficientOf(int variable) const {
  for (const Entry& entry : entries) {
    if (entry.variable == variable) return entry.coefficient;
  }
  return 0;
}

IntegerSystem::Result IntegerSystem::solve(std::int64_t& work) && {
  work -= std::ssize(bounds);
  return Elimination(std::move(*this), work).run();
}

}  // namespace crl
