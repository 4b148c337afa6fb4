#include "executor/gpu/clocks.h"

#include <algorithm>

namespace crl::executor {

bool Clock::knowsWarps(llvm::ArrayRef<Epoch> arrivals) const {
  return std::ranges::all_of(arrivals, [&](Epoch first) {
    for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
      if (knows({first.actor + lane, first.time})) return true;
    }
    return false;
  });
}

void Clock::acquire(const Snapshot& released) {
  if (!released || released == base) return;
  if (!base) {
    base = released;
    return;
  }
  if (released->lastResult == base) return;
  if (released->lastJoined != base->serial) {
    Join both;
    both.add(base);
    both.add(released);
    released->lastJoined = base->serial;
    released->lastResult = both.snapshot();
  }
  base = released->lastResult;
}

void Join::add(Epoch epoch) {
  if (epoch.actor >= times_.size()) times_.resize(epoch.actor + 1);
  times_[epoch.actor] = std::max(times_[epoch.actor], epoch.time);
  frozen_ = nullptr;
}

void Join::add(const Snapshot& snapshot) {
  if (!snapshot || snapshot->serial == lastAdded_) return;
  lastAdded_ = snapshot->serial;
  const std::vector<std::uint32_t>& more = snapshot->byActor;
  if (more.size() > times_.size()) times_.resize(more.size());
  std::ranges::transform(more, times_, times_.begin(),
                         [](auto a, auto b) { return std::max(a, b); });
  frozen_ = nullptr;
}

void Join::add(const Clock& clock) {
  add(clock.base);
  add(Epoch{clock.firstLane + 31, 0});
  const auto lanes = times_.begin() + clock.firstLane;
  std::transform(clock.lanes.begin(), clock.lanes.end(), lanes, lanes,
                 [](auto a, auto b) { return std::max(a, b); });
}

const Snapshot& Join::snapshot() {
  if (frozen_ || times_.empty()) return frozen_;
  static thread_local std::uint64_t serial = 0;
  const auto times = llvm::makeIntrusiveRefCnt<Times>();
  times->byActor = times_;
  times->serial = ++serial;
  return frozen_ = times;
}

}  // namespace crl::executor
