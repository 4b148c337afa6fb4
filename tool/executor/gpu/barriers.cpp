#include "executor/gpu/gpu.h"

namespace crl::executor {

void Gpu::openIfFull(Block& block, NamedBarrier& barrier) {
  if (barrier.count == 0) return;
  if (barrier.count < block.alive) {
    if (barrier.expected == 0) return;
    // Whole warps arrive, however many of their lanes are left.
    std::uint32_t warps = 0;
    for (const auto [warp, arrived] : llvm::zip(block.warps, barrier.arrived))
      warps += arrived != 0 && (warp.alive & ~arrived) == 0 ? 1 : 0;
    if (warps * kWarpSize < barrier.expected) return;
  }
  const Thread* waiter = barrier.waiters.empty() ? nullptr : barrier.waiters.front();
  if (waiter != nullptr && barrier.expected == 0 && waiter->waitingIn->has(kAligned) &&
      block.skipper != nullptr && !outcome_.divergence) {
    outcome_.divergence = {waiter->siteOf(*waiter->waitingIn, program_), waiter->id(),
                           block.skipper->id(), waiter->control | block.skipper->lastControl,
                           llvm::any_of(outcome_.races, [](const Race& race) {
                             return race.earlier.writes != race.later.writes;
                           })};
  }
  // A thread that has returned counts as arrived, with all that it has stored.
  if (barrier.expected == 0 && block.alive < block.threads.size()) {
    for (const Thread& thread : block.threads) {
      if (thread.state == Thread::kEnded && thread.hasReturned) barrier.released.add(thread.clock);
    }
  }
  for (Thread* thread : barrier.waiters) {
    thread->clock.base = barrier.released.snapshot();
    barrier.handover.passTo(*thread);
    thread->hasReturned = false;
    thread->lastControl = thread->control;
    const Taint shared = barrier.votes.taint & ~(kThreadId | kThreadData);
    (*thread)[thread->waitingIn->out[0]] = {
        barrier.votes.bits, shared | ((barrier.votes.taint & kData) != 0 ? kBlockData : 0)};
    (*thread)[thread->waitingIn->out[1]] = {barrier.count};
  }
  ++changes_;
  wakeAll(barrier.waiters);
  barrier = {.lastArrivals = std::move(barrier.arrivals)};
}

/// Where more warps come than the count, neighbours would meet in order and hide that others can.
bool Gpu::letsOthersGoAhead(Thread& thread, NamedBarrier& barrier) {
  const std::uint32_t lane = 1U << thread.lane();
  if (barrier.yielded == 0) barrier.firstWarp = thread.rank / kWarpSize;
  if (barrier.firstWarp != thread.rank / kWarpSize || (barrier.yielded & lane) != 0) return false;
  barrier.yielded |= lane;
  --thread.next;
  thread.state = Thread::kYielded;
  return true;
}

void Gpu::arriveAtBarrier(Thread& thread, const Effect& effect) {
  NamedBarrier& barrier = thread.block->barriers[lowBits(thread[effect.in[0]].bits, 4)];
  const std::uint32_t expected = lowBits(thread[effect.in[1]].bits, 32);
  if (expected != 0 && expected < thread.block->alive) {
    if (letsOthersGoAhead(thread, barrier)) return;
    // The first lane to come speaks for its warp.
    if (barrier.arrived[thread.rank / kWarpSize] == 0) {
      if (!thread.clock.knowsWarps(barrier.lastArrivals))
        outcome_.doubt = "another schedule can bring other warps together at a named barrier";
      if (!effect.has(kOnlyArrives))
        barrier.arrivals.push_back({thread.clock.firstLane, thread.epoch().time});
    }
  }
  const std::uint32_t lane = 1U << thread.lane();
  std::uint32_t& lanes = barrier.arrived[thread.rank / kWarpSize];
  if ((lanes & lane) != 0)
    outcome_.doubt = "a thread arrives twice at a named barrier before it opens";
  lanes |= lane;
  ++barrier.count;
  barrier.expected = expected;
  const Word vote = thread[effect.in[2]];
  barrier.votes = {barrier.votes.bits + vote.bits, barrier.votes.taint | vote.taint};
  barrier.released.add(thread.clock);
  barrier.handover.add(thread);
  thread.tick();
  if (effect.has(kOnlyArrives)) {
    thread.state = Thread::kYielded;
  } else {
    thread.state = Thread::kAtBarrier;
    barrier.waiters.push_back(&thread);
  }
  openIfFull(*thread.block, barrier);
}

void Gpu::openIfFull(Cluster& cluster) {
  if (cluster.arrived == 0 || cluster.arrived < cluster.alive) return;
  cluster.arrived = 0;
  cluster.released.add(Epoch{cluster.actor, ++cluster.round});
  cluster.completed = cluster.released.snapshot();
  for (Thread* thread : cluster.waiters) thread->clock.acquire(cluster.completed);
  ++changes_;
  wakeAll(cluster.waiters);
}

void Gpu::arriveInCluster(Thread& thread, const Effect& effect) {
  Cluster& cluster = *thread.block->cluster;
  thread.clusterRound = cluster.round + 1;
  ++cluster.arrived;
  if (effect.has(kReleases)) {
    cluster.released.add(thread.clock);
  } else if (thread.releaseFence && thread.releaseFence->scope > Scope::Block) {
    cluster.released.add(thread.releaseFence->clock);
  }
  thread.tick();
  for (auto& [address, barrier] : mbarriers_) {
    if (barrier.publisher == &thread && !barrier.published)
      barrier.published = {cluster.actor, thread.clusterRound};
  }
  openIfFull(cluster);
}

void Gpu::waitForCluster(Thread& thread) {
  Cluster& cluster = *thread.block->cluster;
  if (thread.clusterRound <= cluster.round) return thread.clock.acquire(cluster.completed);
  thread.state = Thread::kAtBarrier;
  cluster.waiters.push_back(&thread);
}

}  // namespace crl::executor
