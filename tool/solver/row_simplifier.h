#pragma once

#include "solver/integer_system.h"

namespace crl {

/// `b` is positive.
inline Wide floorDivideWide(Wide a, std::int64_t b) {
  if (b == 1) return a;
  if (a > -kUnbounded && a < kUnbounded) return floorDivide(static_cast<std::int64_t>(a), b);
  return a / b - (a % b < 0 ? 1 : 0);
}

/// The steps of the Omega test that keep all variables: it normalises rows, narrows bounds and
/// drops the rows that others imply. A step that returns false has refuted the system.
class RowSimplifier {
 public:
  RowSimplifier(IntegerSystem system, std::int64_t& work)
      : rows_(std::move(system.rows)), bounds_(std::move(system.bounds)), work_(work) {}

 protected:
  bool simplify();
  /// Keeps the tighter of two rows with the same entries. Two opposite ones may make an equation.
  bool mergeParallelRows();
  /// x * a + y * b
  Row combine(const Row& a, std::int64_t x, const Row& b, std::int64_t y);
  void removeRow(std::size_t index);

  std::vector<Row> rows_;
  std::vector<IntegerSystem::Bound> bounds_;
  std::int64_t& work_;
  Reasons conflict_ = 0;  ///< Of a refutation.
  bool overflowed_ = false;

 private:
  bool refute(Reasons reasons);
  /// Narrows the bounds by `sign * row <= 0`. Returns whether they alone imply that afterwards.
  bool propagate(const Row& row, int sign, bool& narrowed);
  /// Substitutes fixed variables, and divides by the common factor.
  bool normalise(Row& row);

  bool isRefuted_ = false;
};

}  // namespace crl
