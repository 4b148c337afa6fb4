#pragma once

#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "model/interval.h"
#include "solver/outcome.h"

namespace crl {

/// A set of the caller's decisions, one bit each, that a constraint follows from.
using Reasons = std::uint64_t;

/// entries + constant <= 0, or == 0
struct Row {
  struct Entry {
    int variable;
    std::int64_t coefficient;
  };

  llvm::SmallVector<Entry, 5> entries;  ///< Sorted by variable.
  std::int64_t constant = 0;
  bool isEquation = false;
  Reasons reasons = 0;

  std::int64_t coefficientOf(int variable) const;
  /// With the opposite entries and constant.
  Row negated() const;
};

/// Linear constraints over the integers, decided by Pugh's Omega test.
class IntegerSystem {
 public:
  struct Bound {
    Interval range;
    Reasons lowReasons = 0;
    Reasons highReasons = 0;
  };

  struct Result {
    Outcome outcome = Outcome::Unknown;
    Reasons reasons = 0;               ///< If impossible.
    std::vector<std::int64_t> values;  ///< If possible. They lie close to 0.
  };

  /// Spends `work`, and gives up when none is left.
  Result solve(std::int64_t& work) &&;

  std::vector<Row> rows;
  std::vector<Bound> bounds;  ///< By variable.
};

}  // namespace crl
