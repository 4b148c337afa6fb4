#pragma once

#include <functional>
#include <map>
#include <optional>

#include "property/kernel.h"

namespace crl::test {

/// Ranks: of a block in the grid, and of a thread in its block.
struct ThreadId {
  Number block = 0;
  Number thread = 0;

  auto operator<=>(const ThreadId&) const = default;
};

/// One access, as one thread made it.
struct Touch {
  const Statement* statement = nullptr;
  ThreadId by;
  Number offset = 0;
  int blockBarriers = 0;  ///< Passed before it.
  int warpBarriers = 0;
  /// What a store writes, unless that comes from memory that the kernel may have changed.
  std::optional<Number> value;

  bool operator==(const Touch&) const = default;
};

struct Collision {
  Touch store;
  Touch other;

  /// Whether both are blind stores, and are not known to differ in a byte that they share.
  bool mayBeHarmless() const;
  /// The array's element in which the shared bytes start.
  std::string element() const;
};

/// Runs every thread of a launch. Memory that the kernel writes steers neither an address nor a
/// branch, so one run shows the accesses of all schedules.
class Simulation {
 public:
  /// Throws if the kernel overflows, leaves an array or divides by zero.
  Simulation(const Kernel& kernel, std::array<Number, 2> arguments);

  /// The first conflict of the store on `line` that `wanted` accepts.
  std::optional<Collision> find(int line, const std::function<bool(const Collision&)>& wanted,
                                std::optional<ThreadId> storer = std::nullopt) const;

 private:
  class Thread;

  bool conflicts(const Touch& store, const Touch& other) const;

  /// By eight-byte word, with all blocks' arrays laid end to end, and then by line.
  std::map<Number, std::map<int, std::vector<Touch>>> touches_;
  std::map<ThreadId, int> warpBarriersInAll_;
};

}  // namespace crl::test
