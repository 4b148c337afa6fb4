// One run speaks for all schedules only if each arrival and each wait meets the same phase in all
// of them. That is checked as in WEFT (Sharma, Bauer and Aiken, PLDI 2015).

#include <llvm/ADT/Sequence.h>

#include "executor/gpu/gpu.h"

namespace crl::executor {
namespace {

constexpr unsigned kMbarrierBytes = 8;
constexpr const char* kOtherPhase =
    "another schedule can bring a thread to another phase of an mbarrier";

}  // namespace

Mbarrier* Gpu::mbarrierAt(Thread& thread, const Effect& effect, Word address) {
  const std::optional<Address> at = locate(thread, address, kMbarrierBytes, true);
  if (!at || regionOf(*at) != kShared) {
    stop(RunOutcome::kInvalid, "an mbarrier lies outside shared memory", address.taint);
    return nullptr;
  }
  outcome_.synchronisesByMemory = true;
  Mbarrier& barrier = mbarriers_[*at];
  barrier.address = *at;
  const Access use = describe(thread, effect, *at, address, kMbarrierBytes, false);
  if (!barrier.isInitialised) {
    if (!barrier.earlyUse) barrier.earlyUse = use;
    --thread.next;
    thread.state = Thread::kPolling;
    barrier.waiters.push_back(&thread);
    return nullptr;
  }
  if (!detector_.isBefore(barrier.init, thread.clock) &&
      !(barrier.published && thread.clock.knows(*barrier.published))) {
    detector_.report(Race::kBeforeInit, barrier.init, use);
  } else if (effect.kind == EffectKind::MbarrierArrive && effect.has(kReleases)) {
    // Of other signals, no waiter learns when they were sent.
    noteRemote(thread, use);
  }
  return &barrier;
}

void Gpu::initMbarrier(Thread& thread, const Effect& effect) {
  const Word address = thread[effect.in[0]];
  const std::optional<Address> at = locate(thread, address, kMbarrierBytes, true);
  if (!at || regionOf(*at) != kShared) return;
  Mbarrier& barrier = mbarriers_[*at];
  const auto count = static_cast<std::int64_t>(lowBits(thread[effect.in[1]].bits, 32));
  Access init = describe(thread, effect, *at, address, kMbarrierBytes, true);
  init.value = count;
  record(thread, init);
  if (barrier.earlyUse) detector_.report(Race::kBeforeInit, *barrier.earlyUse, init);
  wakeAll(barrier.waiters);
  barrier = Mbarrier();
  barrier.address = *at;
  barrier.isInitialised = true;
  barrier.init = init;
  barrier.actor = detector_.addActor(nullptr);
  barrier.expected = barrier.pending = count;
}

void Gpu::publishInits(const Thread& thread) {
  for (auto& [address, barrier] : mbarriers_) {
    if (barrier.isInitialised && barrier.publisher == nullptr &&
        detector_.isBefore(barrier.init, thread.clock))
      barrier.publisher = &thread;
  }
}

/// What counts for a phase has to come after the end of the one before.
void Gpu::checkPhase(const Thread& thread, Mbarrier& barrier) {
  if (barrier.phase > 0 && outcome_.doubt.empty() &&
      !thread.clock.knows({barrier.actor, barrier.phase}) &&
      !thread.clock.knowsWarps(barrier.lastArrivals))
    outcome_.doubt = kOtherPhase;
  barrier.causes.add(thread.clock);
}

/// A signal that releases nothing still comes after the phases that its thread has seen end.
void Gpu::passOnPhases(const Thread& thread, Mbarrier& barrier) {
  checkPhase(thread, barrier);
  barrier.hasRelaxedSignal = true;
  for (const auto& [address, other] : mbarriers_) {
    if (other.isInitialised && thread.clock.base)
      barrier.released.add(Epoch{other.actor, thread.clock.base->at(other.actor)});
  }
}

void Gpu::track(Mbarrier& barrier, std::uint32_t operation) {
  AsyncOperation& tracked = detector_.operations[operation];
  tracked.ends.push_back({barrier.actor, barrier.phase + 1});
  tracked.stage = {barrier.address, barrier.phase};
}

/// With too few bytes expected, the phase can end before its last copies do.
void Gpu::leaveExcessInFlight(Mbarrier& barrier) {
  outcome_.doubt = "a phase of an mbarrier expects fewer bytes than its copies bring";
  for (std::int64_t excess = -barrier.bytes; excess > 0 && !barrier.transfers.empty();
       barrier.transfers.pop_back()) {
    excess -= barrier.transfers.back().bytes;
    for (const std::uint32_t operation : barrier.transfers.back().operations) {
      for (Epoch& end : detector_.operations[operation].ends)
        end.time += end.actor == barrier.actor ? 1 : 0;
    }
  }
}

/// A thread that is slow to see one phase end must not find the next one over too. Its warpgroup
/// vouches for it, as pipelines let one thread release a stage for all.
void Gpu::checkObservers(Mbarrier& barrier) {
  const auto isCause = [&](Epoch epoch) { return barrier.causes.knows(epoch); };
  for (const auto& [warpgroup, epochs] : std::exchange(barrier.observers, {})) {
    if (llvm::none_of(epochs, isCause)) outcome_.doubt = kOtherPhase;
  }
  if (!std::exchange(barrier.hasRelaxedSignal, false)) return;
  // The end of this phase speaks for the observers that it has needed.
  for (auto& [address, other] : mbarriers_) {
    for (auto& [warpgroup, epochs] : other.observers) {
      if (llvm::any_of(epochs, isCause)) epochs.push_back({barrier.actor, barrier.phase + 1});
    }
  }
}

bool Gpu::advanceIfDone(Mbarrier& barrier) {
  if (barrier.pending < 0) outcome_.doubt = "an mbarrier gets more arrivals than it expects";
  if (barrier.pending > 0 || barrier.bytes > 0 || !barrier.boxes.empty()) return false;
  if (barrier.bytes < 0) leaveExcessInFlight(barrier);
  barrier.transfers.clear();
  checkObservers(barrier);
  barrier.released.add(Epoch{barrier.actor, ++barrier.phase});
  barrier.completed = barrier.released.snapshot();
  barrier.lastArrivals = std::exchange(barrier.arrivals, {});
  barrier.pending = barrier.expected;
  ++changes_;
  // They go first, before the phase can change again.
  const std::vector<Thread*> waiters = std::exchange(barrier.waiters, {});
  for (Thread* waiter : llvm::reverse(waiters)) {
    waiter->state = Thread::kReady;
    ready_.push_front(waiter);
  }
  return true;
}

void Gpu::arriveAtMbarrier(Thread& thread, const Effect& effect) {
  Mbarrier* barrier = mbarrierAt(thread, effect, thread[effect.in[0]]);
  if (barrier == nullptr) return;
  const auto count = static_cast<std::int64_t>(lowBits(thread[effect.in[1]].bits, 32));
  if (count > 0 && barrier->pending == 0 && !barrier->boxes.empty()) endBoxes(*barrier);
  effect.has(kReleases) ? checkPhase(thread, *barrier) : passOnPhases(thread, *barrier);
  if (effect.has(kReleases)) {
    barrier->released.add(thread.clock);
  } else if (thread.releaseFence) {
    barrier->released.add(thread.releaseFence->clock);
  }
  barrier->arrivals.push_back({thread.clock.firstLane, thread.epoch().time});
  thread.tick();
  barrier->bytes += static_cast<std::int32_t>(thread[effect.in[2]].bits);
  barrier->pending -= count;
  if (effect.has(kDrops)) barrier->expected -= count;
  thread[effect.out[0]] = {barrier->phase};
  if (advanceIfDone(*barrier)) thread.state = Thread::kYielded;
}

void Gpu::waitAtMbarrier(Thread& thread, const Effect& effect) {
  Mbarrier* barrier = mbarrierAt(thread, effect, thread[effect.in[0]]);
  if (barrier == nullptr) return;
  const auto knowsEnd = [&](std::uint32_t phases) {
    return phases == 0 || thread.clock.knows({barrier->actor, phases});
  };
  const bool isOver = (thread[effect.in[1]].bits & 1) != (barrier->phase & 1);
  const bool isRetry = std::exchange(thread.awaited, barrier->address) == barrier->address;
  // A thread that has not seen the phase end might as well have come before it.
  const bool passes = isOver && (isRetry || plan_.isReversed || knowsEnd(barrier->phase));
  thread[effect.out[0]] = {passes ? 1U : 0U};
  if (!passes) {
    if (!isRetry) return;
    thread.state = Thread::kPolling;
    return barrier->waiters.push_back(&thread);
  }
  thread.awaited = 0;
  if (barrier->phase == 0) return;
  if (effect.has(kByParity) && !knowsEnd(barrier->phase - 1)) outcome_.doubt = kOtherPhase;
  barrier->observers[thread.epoch().actor - thread.rank % kWarpgroupSize].push_back(thread.epoch());
  (effect.has(kAcquires) ? thread.clock : thread.observed[0]).acquire(barrier->completed);
}

}  // namespace crl::executor
