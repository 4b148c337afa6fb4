#pragma once

#include "execution/run.h"

namespace crl {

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

 private:
  struct Exchange {
    Term source;
    std::int64_t mask;
  };

  Run& run_;
  llvm::DenseMap<Term, Exchange> exchanges_;
  llvm::DenseMap<Term, std::int64_t> ignoredLaneBits_;
};

}  // namespace crl
