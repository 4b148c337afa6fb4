#pragma once

#include <map>

#include "symbolic/memory.h"

namespace crl {

/// By private object, the bytes that a loop changes. `high` is past the last byte.
using ChangedBytes = std::map<int, std::vector<Interval>>;

/// What a loop has changed in an earlier run, which may have been of another instance of its
/// template. A rehearsal that starts from this needs one round in place of two, and that round
/// shows whether the forecast was right.
class LoopForecast {
 public:
  /// `changed` are the bytes that an iteration from `start` to `end` was thought to change.
  LoopForecast(const Locals& locals, const ChangedBytes& changed, const Contents& start,
               const Contents& end, std::vector<Memory::ObjectName> written);

  /// For the variables that are alive now.
  ChangedBytes changedBytes(const Locals& locals) const;
  /// Of shared and global memory.
  llvm::ArrayRef<Memory::ObjectName> written() const { return written_; }

  /// Whether an iteration has changed each of these ranges, and has left it in one piece.
  static bool comesTrue(const ChangedBytes& changed, const Locals& locals, const Contents& start,
                        const Contents& end);

 private:
  struct Variable {
    std::size_t depth;  ///< On the stack. Each instance has other objects, in the same places.
    std::int64_t size;
    std::vector<Interval> ranges;
  };

  std::vector<Variable> variables_;
  std::vector<Memory::ObjectName> written_;
};

/// By the place of the loop in the source, and the depth of the stack there.
using LoopForecasts = std::map<std::pair<std::uint64_t, std::size_t>, LoopForecast>;

}  // namespace crl
