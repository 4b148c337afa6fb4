#include "symbolic/loop_forecast.h"

#include <llvm/ADT/STLExtras.h>

namespace crl {
namespace {

bool changesWhole(int object, llvm::ArrayRef<Interval> ranges, const Locals& locals,
                  const Contents& start, const Contents& end) {
  return llvm::all_of(ranges, [&](Interval bytes) {
    const std::int64_t size = bytes.high - bytes.low;
    const Value after = slice(locals.valueIn(end, object), bytes.low, size);
    return after.size() == 1 && after[0].size == size &&
           after != slice(locals.valueIn(start, object), bytes.low, size);
  });
}

}  // namespace

LoopForecast::LoopForecast(const Locals& locals, const ChangedBytes& changed, const Contents& start,
                           const Contents& end, std::vector<Memory::ObjectName> written)
    : written_(std::move(written)) {
  for (const auto [depth, object] : llvm::enumerate(locals.stack())) {
    const auto ranges = changed.find(object);
    if (ranges != changed.end() && changesWhole(object, ranges->second, locals, start, end))
      variables_.push_back({depth, locals.sizeOf(object), ranges->second});
  }
}

ChangedBytes LoopForecast::changedBytes(const Locals& locals) const {
  ChangedBytes changed;
  for (const auto& [depth, size, ranges] : variables_) {
    const int object = locals.stack()[depth];
    if (locals.sizeOf(object) == size) {
      changed[object] = ranges;
    } else if (ranges.size() == 1 && ranges[0].low == 0 && ranges[0].high == size &&
               size > kPointerSize) {
      // An array that was changed as a whole.
      changed[object] = {{0, locals.sizeOf(object)}};
    }
  }
  return changed;
}

bool LoopForecast::comesTrue(const ChangedBytes& changed, const Locals& locals,
                             const Contents& start, const Contents& end) {
  return llvm::all_of(changed, [&](const auto& entry) {
    return changesWhole(entry.first, entry.second, locals, start, end);
  });
}

}  // namespace crl
