#pragma once

#include "engine/streams/trace.h"

namespace crl {

/// Follows happens-before from one piece of work through the rest of its trace. Branches are merged
/// in a trace, so "comes after" is a condition, not a yes or a no.
class StreamOrder {
 public:
  StreamOrder(const Trace& trace, const Step& work);

  /// When work that `step` queues now comes after it.
  Term precedes(const Step& step) const;
  /// When it would be no more than the kernel that a programmatic dependent launch `step` follows.
  Term directlyPrecedes(const Step& step) const;
  /// Takes in the next step of the trace. `passesOn` says that this is a dependent launch which
  /// does not wait, so that it may end before the work does.
  void advance(const Step& step, bool passesOn = false);
  /// Whether the host has surely waited for the work.
  bool isOver() const { return after_[kHostThread].isTrue(); }

 private:
  const Trace& trace_;
  const Step& work_;
  std::vector<Term> after_;                 ///< By stream.
  llvm::DenseMap<Term, Term> afterEvents_;  ///< By handle.
  Term isLast_;                             ///< Its stream has had no more since.
};

}  // namespace crl
