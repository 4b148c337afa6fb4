#pragma once

#include "executor/gpu/outcome.h"

// What runs have covered of a program, and what keeps them from covering more.

namespace crl::executor {

/// A branch whose other side leads to code that should run.
struct Frontier {
  std::uint32_t branch = 0;
  Taint taint = 0;
  std::vector<std::int64_t> constants;  ///< That its condition compares or masks with.
};

/// As far as its instruction shows.
bool accessesSharedMemory(const Site& site);

class BranchCoverage {
 public:
  explicit BranchCoverage(const Program& program);

  /// Returns whether the run has taken a branch in a new way.
  bool add(const RunOutcome& outcome);
  /// Whether the run has reached one of the `wanted` sites that none of those added has.
  bool reachesNewSite(const RunOutcome& outcome, const std::vector<bool>& wanted) const;
  /// Those on the way to the `wanted` sites that no run has reached.
  std::vector<Frontier> frontiers(const std::vector<bool>& wanted) const;
  /// What bounds a loop that has run, but never `trips` times over. 0 for any other.
  Taint boundOfShortLoop(std::size_t loop, std::uint32_t trips) const;
  Taint loopBounds() const;
  llvm::ArrayRef<BranchProfile> branches() const { return branches_; }
  /// The branches that one argument decides alone, always in one way. It bounds no loop.
  std::vector<Frontier> unflippedArguments() const;
  /// Whether no thread has yet drawn the ticket that some branch asks for, such as the last.
  bool awaitsTicket() const;
  /// What bounds the loops that have made a run long.
  Taint longLoops(const RunOutcome& outcome) const;
  /// What bounds those that no thread has left.
  Taint unfinishedLoops(const RunOutcome& outcome) const;
  /// Whether a run that was cut short would only have repeated itself.
  bool isSaturated(const RunOutcome& outcome) const;

 private:
  Frontier frontierAt(std::uint32_t branch) const;
  llvm::SmallVector<std::uint32_t, 2> successorsOf(std::uint32_t at) const;

  const Program& program_;
  std::vector<bool> reached_;
  std::vector<BranchProfile> branches_;
  std::vector<std::uint32_t> trips_;
  std::vector<bool> leavesLoop_;
};

}  // namespace crl::executor
