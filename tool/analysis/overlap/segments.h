#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>

#include "model/assumption.h"
#include "model/kernel_model.h"
#include "model/rewrite.h"

namespace crl {

/// Finds the rows of a buffer that tables delimit: by neighbouring offsets, by their ends, or by a
/// start and a count. They are taken to be disjoint, and to hold the loaded indices that are added
/// to their starts.
class Segments {
 public:
  explicit Segments(const KernelModel& model) : model_(model) {}

  /// What is assumed of an access of one thread and one of another. Adds the names to `used`.
  Term assumedOf(const Access& first, const Access& second, Substitution& ofSecond,
                 Assumptions& used);

  /// What a witness keeps to where no access shows the end of the rows.
  static Term inOneSegment(const Access& first, const Access& second, Substitution& ofSecond);

 private:
  struct Segment {
    Term start;
    Term end;
    Term entry;  ///< The load of its start.
    Term limit;  ///< That of its end or count.
  };
  struct Placement {
    std::optional<Segment> segment;
    Term inside;  ///< Its loaded index lies within its row.
  };

  std::optional<Segment> guardedSegmentOf(const Access& access);
  Term staysInFixedRow(const Access& access) const;
  Placement placementOf(const Access& access);

  const KernelModel& model_;
  llvm::DenseMap<std::pair<Term, Term>, std::optional<Segment>> guarded_;  ///< By offset and guard.
  llvm::DenseMap<std::pair<Term, Term>, Placement> placements_;
};

}  // namespace crl
