#pragma once

#include <optional>
#include <set>

#include "property/clocks.h"
#include "property/kernel.h"

namespace crl::test {

/// Ranks: of a block in the grid, and of a thread in its block.
struct ThreadId {
  Number block = 0;
  Number thread = 0;

  auto operator<=>(const ThreadId&) const = default;
};

/// For each byte of a word, what one thread last stored there blindly, if it has.
struct OwnByte {
  bool isStored = false;
  std::optional<Number> value;

  bool operator==(const OwnByte&) const = default;
};
using OwnBytes = std::array<OwnByte, 8>;

/// One access, as one thread made it.
struct Touch {
  const Statement* statement = nullptr;
  ThreadId by;
  int array = 0;  ///< The one that the launch passes, where two parameters share it.
  Number offset = 0;
  int number = 0;  ///< Of the thread, as clocks count.
  int period = 0;
  Clock known;  ///< What happens before it.
  /// What a store writes, unless that comes from memory that the kernel may have changed.
  std::optional<Number> value;
  int change = 0;          ///< For an atomic on a flag, its place among that word's, from 1.
  int lastChangeSeen = 0;  ///< For a plain store to a flag, the place of its thread's last atomic.
  OwnBytes stored{};       ///< By its thread in its word, up to and with this access.

  bool operator==(const Touch&) const = default;
};

/// What the threads did under one schedule.
struct Trace {
  /// By eight-byte word, with all blocks' arrays laid end to end, and then by line.
  std::map<Number, std::map<int, std::vector<Touch>>> touches;
  std::set<int> divergent;  ///< The lines of block barriers.
};

enum class Schedule : std::uint8_t {
  Ascending,  ///< Each thread in turn runs until it has to wait.
  Descending,
  InStep,  ///< Each in turn makes one step.
  Random,  ///< Some of them make a few.
};

/// Runs the threads of all blocks at once, until each has ended or waits for ever.
Trace runLaunch(const Kernel& kernel, std::array<Number, 2> arguments, Schedule schedule);

}  // namespace crl::test
