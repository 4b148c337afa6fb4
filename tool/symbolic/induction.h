#pragma once

#include <vector>

#include "model/logic.h"

namespace crl {

/// A part of a variable that a loop changes.
struct Carried {
  Term initial;  ///< Before the loop; null if undefined.
  /// Stands in for it at the top of an iteration; for a pointer, for its offset.
  Term placeholder;
  Term start;   ///< At the top of an iteration, in terms of the placeholder.
  Term next;    ///< At the top of the following one.
  Term closed;  ///< The result: at the top of iteration `counter`.
  bool exact = true;
};

/// Finds the closed form of each part: linear, geometric, periodic or overwritten. Any other
/// becomes an opaque function of the counter, of its initial value and of its update.
void solveRecurrences(std::vector<Carried>& parts, Term counter);

}  // namespace crl
