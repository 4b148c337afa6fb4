#include "solver/row_simplifier.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace crl {
namespace {

using Bound = IntegerSystem::Bound;

/// Elimination multiplies coefficients. Beyond this the solver gives up, before they overflow.
constexpr std::int64_t kLargestCoefficient = std::int64_t{1} << 40;
constexpr std::int64_t kLargestConstant = kUnbounded - 1;
/// Rows that contradict each other can push a bound up for ever.
constexpr std::int64_t kLargestDerivedBound = std::int64_t{1} << 24;
/// Tighter bounds only speed up the elimination, which is exact without them.
constexpr int kPropagationRounds = 3;

/// 1 if the rows have the same entries, -1 if opposite ones, else 0.
int parallel(const Row& a, const Row& b) {
  const int sign = a.entries[0].coefficient == b.entries[0].coefficient ? 1 : -1;
  const auto matches = [&](Row::Entry x, Row::Entry y) {
    return x.variable == y.variable && x.coefficient == sign * y.coefficient;
  };
  return a.entries.size() == b.entries.size() && llvm::equal(a.entries, b.entries, matches) ? sign
                                                                                            : 0;
}

}  // namespace

Row RowSimplifier::combine(const Row& a, std::int64_t x, const Row& b, std::int64_t y) {
  Row sum;
  const auto narrow = [&](Wide value, std::int64_t limit) {
    const bool fits = value >= -limit && value <= limit;
    overflowed_ |= !fits;
    return fits ? static_cast<std::int64_t>(value) : 1;
  };
  const auto* i = a.entries.begin();
  const auto* j = b.entries.begin();
  while (i != a.entries.end() || j != b.entries.end()) {
    const bool fromA = j == b.entries.end() || (i != a.entries.end() && i->variable <= j->variable);
    const int variable = fromA ? i->variable : j->variable;
    Wide coefficient = fromA ? Wide{(i++)->coefficient} * x : 0;
    if (j != b.entries.end() && j->variable == variable)
      coefficient += Wide{(j++)->coefficient} * y;
    if (coefficient != 0)
      sum.entries.push_back({variable, narrow(coefficient, kLargestCoefficient)});
  }
  sum.constant = narrow(Wide{a.constant} * x + Wide{b.constant} * y, kLargestConstant);
  sum.isEquation = a.isEquation;
  sum.reasons = a.reasons | b.reasons;
  --work_;
  return sum;
}

bool RowSimplifier::refute(Reasons reasons) {
  conflict_ = reasons;
  return false;
}

bool RowSimplifier::propagate(const Row& row, int sign, bool& narrowed) {
  Wide least = Wide{row.constant} * sign;
  Wide most = least;
  int unboundedBelow = 0;
  bool unboundedAbove = false;
  Reasons reasons = row.reasons;
  for (const auto [variable, signedCoefficient] : row.entries) {
    const std::int64_t coefficient = signedCoefficient * sign;
    const Bound& bound = bounds_[variable];
    const auto [low, high] = coefficient > 0 ? std::pair(bound.range.low, bound.range.high)
                                             : std::pair(bound.range.high, bound.range.low);
    if (std::abs(low) >= kUnbounded)
      ++unboundedBelow;
    else
      least += Wide{low} * coefficient;
    if (std::abs(high) >= kUnbounded)
      unboundedAbove = true;
    else
      most += Wide{high} * coefficient;
    reasons |= coefficient > 0 ? bound.lowReasons : bound.highReasons;
  }
  if (!unboundedAbove && most <= 0) return true;
  if (unboundedBelow == 0 && least > 0) {
    isRefuted_ = true;
    return refute(reasons);
  }
  if (unboundedBelow > 1) return false;
  bool isAbsorbed = row.entries.size() == 1;
  for (const auto [variable, signedCoefficient] : row.entries) {
    const std::int64_t coefficient = signedCoefficient * sign;
    Bound& bound = bounds_[variable];
    const std::int64_t own = coefficient > 0 ? bound.range.low : bound.range.high;
    const bool isOwnUnbounded = std::abs(own) >= kUnbounded;
    if (unboundedBelow == 1 && !isOwnUnbounded) continue;
    const Wide limit = floorDivideWide((isOwnUnbounded ? 0 : Wide{own} * coefficient) - least,
                                       std::abs(coefficient));
    const std::int64_t largest = row.entries.size() == 1 ? kUnbounded : kLargestDerivedBound;
    if (limit >= largest || limit <= -largest) {
      isAbsorbed = false;
    } else if (coefficient > 0 && limit < bound.range.high) {
      bound.range.high = static_cast<std::int64_t>(limit);
      bound.highReasons = reasons;
      narrowed = true;
    } else if (coefficient < 0 && -limit > bound.range.low) {
      bound.range.low = static_cast<std::int64_t>(-limit);
      bound.lowReasons = reasons;
      narrowed = true;
    }
  }
  return isAbsorbed;
}

bool RowSimplifier::normalise(Row& row) {
  std::int64_t common = 0;
  llvm::erase_if(row.entries, [&](Row::Entry entry) {
    const Bound& bound = bounds_[entry.variable];
    if (bound.range.low != bound.range.high) {
      if (common != 1) common = std::gcd(common, entry.coefficient);
      return false;
    }
    const Wide constant = Wide{bound.range.low} * entry.coefficient + row.constant;
    overflowed_ |= constant < -kLargestConstant || constant > kLargestConstant;
    row.constant = overflowed_ ? 0 : static_cast<std::int64_t>(constant);
    row.reasons |= bound.lowReasons | bound.highReasons;
    return true;
  });
  if (common <= 1 || overflowed_) return true;
  if (row.isEquation && row.constant % common != 0) return refute(row.reasons);
  for (Row::Entry& entry : row.entries) entry.coefficient /= common;
  row.constant = -floorDivide(-row.constant, common);
  return true;
}

bool RowSimplifier::simplify() {
  bool narrowed = true;
  for (int round = 0; narrowed && round < kPropagationRounds && !overflowed_; ++round) {
    narrowed = false;
    work_ -= std::ssize(rows_);
    for (std::size_t i = 0; i < rows_.size() && !overflowed_;) {
      Row& row = rows_[i];
      if (!normalise(row)) return false;
      if (overflowed_) return true;
      bool isImplied = propagate(row, 1, narrowed);
      if (row.isEquation && !isRefuted_) isImplied &= propagate(row, -1, narrowed);
      if (isRefuted_) return false;
      if (isImplied)
        removeRow(i);
      else
        ++i;
    }
  }
  // The last round may have fixed a variable, or emptied a row.
  if (overflowed_ || !narrowed) return true;
  return llvm::all_of(rows_, [&](Row& row) { return normalise(row); }) &&
         (llvm::none_of(rows_, [](const Row& row) { return row.entries.empty(); }) || simplify());
}

void RowSimplifier::removeRow(std::size_t index) {
  if (index + 1 != rows_.size()) rows_[index] = std::move(rows_.back());
  rows_.pop_back();
}

bool RowSimplifier::mergeParallelRows() {
  // Two rows are compared far faster than one is rewritten, which is the unit of work.
  constexpr std::int64_t kComparisonsPerUnit = 64;
  work_ -= std::ssize(rows_) * std::ssize(rows_) / kComparisonsPerUnit;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    for (std::size_t j = rows_.size() - 1; j > i; --j) {
      Row& a = rows_[i];
      const Row& b = rows_[j];
      if (a.entries[0].variable != b.entries[0].variable || a.isEquation) continue;
      const int sign = parallel(a, b);
      if (sign == 0 || (sign < 0 && a.constant + b.constant < 0)) continue;
      if (sign < 0 && a.constant + b.constant > 0) return refute(a.reasons | b.reasons);
      if (sign < 0) {
        a.isEquation = true;
        a.reasons |= b.reasons;
      } else if (b.constant > a.constant) {
        a = b;
      }
      removeRow(j);
    }
  }
  return true;
}

}  // namespace crl
