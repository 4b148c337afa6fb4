#pragma once

#include "execution/run.h"

namespace crl {

bool namesAllLanes(Term mask);

/// Values that lanes hand to each other, and the reductions that make them agree.
class Shuffles {
 public:
  explicit Shuffles(Run& run) : run_(run) {}

  /// `value` as lane `lane` of this thread's group of `width` has it.
  Term fromLane(StepKey key, Term value, Term lane, Term width);
  /// `value` as the lane whose number differs by `mask` has it.
  Term fromPartner(StepKey key, Term value, Term mask);
  /// `value` as some other lane has it.
  Term fromOther(StepKey key, Term value);

  /// What each group of `size` lanes makes of their `value`s together.
  Term reduce(StepKey key, Term value, std::int64_t size);

  /// The result of a commutative operation on a value and its partner's, on which both lanes
  /// agree. Null for any other operands.
  Term combine(StepKey key, Term a, Term b);

  /// The lanes of the whole warp for which `vote` holds, one bit each.
  Term ballot(StepKey key, Term vote);
  /// The bits that are set in `bits`. Null unless those are a ballot, or its part below this lane.
  Term countVotes(Term bits);
  /// The sum of `amount`, which is not negative, over the members of a group before this one.
  /// `total` is the sum over all, as a value of that group.
  Term rank(StepKey key, Term amount, Term member, Term total);

 private:
  struct Exchange {
    Term source;
    std::int64_t mask;
  };

  struct Ballot {
    StepKey key;
    Term vote;
    Term count;
  };

  Term lane() const;

  Run& run_;
  llvm::DenseMap<Term, Ballot> ballots_;
  llvm::DenseMap<Term, Exchange> exchanges_;
  llvm::DenseMap<Term, std::int64_t> ignoredLaneBits_;
};

}  // namespace crl
