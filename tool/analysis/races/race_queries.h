#pragma once

#include "analysis/ordering/happens_before.h"
#include "analysis/overlap/layout.h"
#include "analysis/overlap/segments.h"
#include "analysis/query/evidence.h"

namespace crl {

/// Whether two threads can make two accesses to the same bytes with nothing ordering them.
struct RaceEvidence : Evidence {
  ThreadPair* pair = nullptr;
  Substitution* ofSecond = nullptr;
  bool acrossIterations = false;
  MissingHalf missingHalf = MissingHalf::None;
};

class RaceQueries {
 public:
  /// A further condition for a race, given the way to the second thread's terms.
  using Condition = llvm::function_ref<Term(Substitution&)>;

  RaceQueries(HappensBefore& order, Solver& solver);

  /// Adds to `used` the assumptions that rule a race out.
  RaceEvidence find(const Access& first, const Access& second, Assumptions& used,
                    Condition onlyIf = {});
  /// Like `find`, but it does not look for a witness.
  bool areApart(const Access& first, const Access& second, Assumptions& used);

  ThreadPair& pair;

 private:
  struct Posed {
    Query query;
    Term assumed;  ///< Of the contents of memory.
  };

  /// The query of one interleaving; none if it has been refuted.
  std::optional<Posed> pose(const Access& first, const Access& second, const Interleaving& when,
                            Assumptions& used);
  Term sharesBytes(const Access& first, const Access& second, Substitution& ofSecond,
                   const Bounds& bounds,
                   llvm::function_ref<bool(const StrideSplit&)> assumesLayout);
  const Bounds& boundsUnder(Term known);
  Query arrange(Term overlap, Term context);
  /// Whether ids and sizes alone can make `spill` happen.
  bool canSpill(Term spill, Term guards);
  Term dataAssumptions(const Query& query, Assumptions& used);
  /// Like `weigh`, but a witness has no size of zero.
  Evidence weighWithWork(const Query& query, Term unless);

  const KernelModel& model_;
  Solver& solver_;
  HappensBefore& order_;
  Layout layout_;
  Segments segments_;
  std::map<Term, Bounds> bounds_;  ///< Many pairs have the same guards.
  Term premises_;
  Term beyondCapacity_;
  Term unfollowedInput_;
  Term likelyShape_;
  Term largerGrid_;
  Term hasWork_;  ///< Null until a race is found.
};

}  // namespace crl
