#pragma once

#include "symbolic/run.h"

namespace crl {

inline constexpr std::int64_t kAllLanes = 0xffffffff;

bool namesAllLanes(Term mask);

/// How a shuffle's operand selects the lane to read.
enum class Shuffle : std::uint8_t { Index, Butterfly, Up, Down };
enum class Vote : std::uint8_t { Any, All, Uniform, Ballot };

/// Values that lanes hand to each other, and the reductions that make them agree.
class Shuffles {
 public:
  explicit Shuffles(Run& run) : run_(run) {}

  /// `value` as another lane of this thread's segment of `width` lanes has it.
  Term shuffle(StepKey key, Shuffle kind, Term value, Term operand, Term width);

  /// Records that other threads get `value`, so that it counts as used.
  void handOver(Term value);

  /// What each group of `size` lanes makes of their `value`s together.
  Term reduce(StepKey key, Term value, std::int64_t size);
  /// The same for the lanes of `mask`, or for the whole warp if that is null.
  Term reduceAmong(StepKey key, Term value, Term mask);

  /// The result of a commutative operation on a value and its partner's, on which both lanes
  /// agree. Null for any other operands.
  Term combine(StepKey key, Term a, Term b);

  /// A vote of the lanes of `mask`, or of the whole warp if that is null.
  Term vote(StepKey key, Vote kind, Term condition, Term mask);
  /// Whether `vote` holds for some thread in this one's group of `size`.
  Term any(StepKey key, Term vote, std::int64_t size);
  /// The lanes of that group for which it holds, one bit each.
  Term ballot(StepKey key, Term vote, std::int64_t size);
  /// `condition`, where each test of a whole ballot is decided if no lane or every lane voted.
  Term settle(Term condition) const;
  /// The condition that puts a lane in `mask`. Null unless that is a ballot of the whole warp.
  Term voteBehind(Term mask) const;
  /// The lanes that happen to run together.
  Term activeMask(StepKey key);
  /// Whether `mask` names those lanes, or some of them.
  static bool isActiveMask(Term mask);
  /// `usual` if the lanes on one path run together, which they may but need not; else `otherwise`.
  Term ifTogether(Term usual, Term otherwise);
  /// The bits that are set in `bits`. Null unless those are a ballot, or its part below this lane.
  Term countVotes(Term bits);
  struct Sums {
    Term before;  ///< Over the members before this thread.
    Term total;
  };
  /// The sums of `amount`, which is not negative, over a warp's group or a block.
  Sums scan(StepKey key, Term amount, Group group);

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
  /// Notes that `result`, a value of a group, is made of the lanes' `passed`.
  Term madeOf(Term result, Term passed);
  /// `total` is the sum of `amount` over a group. Gives that over the members before this one.
  Term rank(StepKey key, Term amount, Term member, Term total);
  /// `value` as lane `source` of this thread's segment has it. Null where no term says that.
  Term inLane(Term value, Term source, std::int64_t size) const;
  /// A value of each group of `size` that follows from what its threads pass.
  Term supplied(StepKey key, Term from, Group group, Interval range = {});

  Run& run_;
  llvm::DenseMap<Term, Ballot> ballots_;
  llvm::DenseMap<Term, Term> outcomes_;  ///< Of a ballot or its count, in terms of those cases.
  llvm::DenseMap<Term, Exchange> exchanges_;
  llvm::DenseMap<Term, std::int64_t> ignoredLaneBits_;
};

}  // namespace crl
