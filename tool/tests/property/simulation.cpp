#include "property/simulation.h"

#include <algorithm>

namespace crl::test {
namespace {

Number endOf(const Touch& touch) { return touch.offset + touch.statement->width; }

bool precedes(const Touch& first, const Touch& second) {
  return second.known.of(first.number) >= first.period;
}

/// A thread's own atomic has found the other's change, so its later store cannot overtake that.
bool isSeenBy(const Touch& atomic, const Touch& store) {
  return atomic.change != 0 && atomic.change <= store.lastChangeSeen;
}

bool conflicts(const Touch& store, const Touch& other) {
  if (store.offset >= endOf(other) || other.offset >= endOf(store) || store.by == other.by)
    return false;
  const Action first = store.statement->action;
  const Action second = other.statement->action;
  if (isAtomic(first) && isAtomic(second) &&
      (store.by.block == other.by.block ||
       !(store.statement->isForBlock || other.statement->isForBlock))) {
    return false;
  }
  return !precedes(store, other) && !precedes(other, store) && !isSeenBy(store, other) &&
         !isSeenBy(other, store);
}

/// Spares the search over the pairs of a counter's many atomics.
bool isDeviceAtomic(const Touch& touch) {
  return isAtomic(touch.statement->action) && !touch.statement->isForBlock;
}

}  // namespace

Simulation::Simulation(const Kernel& kernel, std::array<Number, 2> arguments) {
  runs_.push_back(runLaunch(kernel, arguments, Schedule::Ascending));
  if (!kernel.isSteeredByMemory) return;
  for (const Schedule schedule : {Schedule::Descending, Schedule::InStep, Schedule::Random})
    runs_.push_back(runLaunch(kernel, arguments, schedule));
}

std::optional<Collision> Simulation::find(int line,
                                          const std::function<bool(const Collision&)>& wanted,
                                          std::optional<ThreadId> storer) const {
  for (const Trace& run : runs_) {
    for (const auto& [word, byLine] : run.touches) {
      const auto stores = byLine.find(line);
      if (stores == byLine.end()) continue;
      for (const Touch& store : stores->second) {
        if (storer && store.by != *storer) continue;
        for (const auto& [otherLine, others] : byLine) {
          if (isDeviceAtomic(store) && isDeviceAtomic(others[0])) continue;
          for (const Touch& other : others) {
            if (conflicts(store, other) && wanted({store, other})) return Collision{store, other};
          }
        }
      }
    }
  }
  return std::nullopt;
}

std::set<int> Simulation::divergentBarriers() const {
  std::set<int> lines;
  for (const Trace& run : runs_) lines.insert(run.divergent.begin(), run.divergent.end());
  return lines;
}

bool Collision::mayBeHarmless() const {
  const Action second = other.statement->action;
  if (store.statement->action != Action::Store || isAtomic(second)) return false;
  const Number end = std::min(endOf(store), endOf(other));
  for (Number at = std::max(store.offset, other.offset); at < end; ++at) {
    const OwnByte& mine = store.stored.at(at % 8);
    const OwnByte& theirs = other.stored.at(at % 8);
    if (!theirs.isStored || (mine.value && theirs.value && mine.value != theirs.value))
      return false;
  }
  return true;
}

std::string Collision::element() const {
  return std::string(kArrayNames.at(store.array)) + "[" +
         std::to_string(std::max(store.offset, other.offset) / 4) + "]";
}

}  // namespace crl::test
