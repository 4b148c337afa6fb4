#pragma once

#include <functional>

#include "property/scheduler.h"

namespace crl::test {

struct Collision {
  Touch store;
  Touch other;

  /// Whether both are blind stores, or the other reads back one of its own, and they are not known
  /// to differ in a byte that they share.
  bool mayBeHarmless() const;
  /// The array's element in which the shared bytes start.
  std::string element() const;
};

/// The conflicts of a launch: pairs of accesses that happens-before leaves unordered, whichever ran
/// first. So one schedule shows them all, unless memory steers the kernel.
class Simulation {
 public:
  /// Throws if the kernel overflows, leaves an array or divides by zero.
  Simulation(const Kernel& kernel, std::array<Number, 2> arguments);

  /// The first conflict of the store on `line` that `wanted` accepts.
  std::optional<Collision> find(int line, const std::function<bool(const Collision&)>& wanted,
                                std::optional<ThreadId> storer = std::nullopt) const;
  /// The lines of the barriers that some thread of a block missed.
  std::set<int> divergentBarriers() const;

 private:
  std::vector<Trace> runs_;
};

}  // namespace crl::test
