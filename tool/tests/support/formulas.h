#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/term_pool.h"
#include "support/random.h"

namespace crl::test {

/// A term, and its value at each point of a box as plain integer arithmetic gives it.
struct Formula {
  Term term;
  std::vector<std::int64_t> values;
  std::string text;  ///< As it was built, before any folding.
};

/// Makes random formulas in three variables with small random ranges.
class Formulas {
 public:
  Formulas(std::uint64_t seed, bool linear);

  Formula number(int depth);
  Formula condition(int depth);

  TermPool pool;
  std::array<Formula, 3> variables;

 private:
  Formula constant(std::int64_t value);
  /// Moved and wrapped, if it has a value outside `allowed`.
  Formula fitted(const Formula& formula, Interval allowed);
  Formula nonLinear(const Formula& a, const Formula& b);

  Random random_;
  bool linear_;
};

}  // namespace crl::test
