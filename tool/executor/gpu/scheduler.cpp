#include "executor/gpu/gpu.h"
#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

Word word(std::int64_t number, Taint taint = 0) {
  return {static_cast<std::uint64_t>(number), taint};
}

}  // namespace

Gpu::Gpu(const Program& program, const LaunchPlan& plan)
    : program_(program), plan_(plan), memory_(plan) {
  outcome_.reached.resize(program.sites.size());
  outcome_.sites.resize(program.sites.size());
  outcome_.branches.resize(program.branches.size());
  outcome_.trips.resize(program.loops.size());
  workspace_ = memory_.allocate("the grid's barrier", nullptr);
  memory_.store(workspace_, sizeof(std::uint64_t), {});
}

void Gpu::stop(RunOutcome::Ending ending, std::string reason, Taint blame) {
  if (outcome_.ending != RunOutcome::kComplete) return;
  outcome_.ending = ending;
  outcome_.reason = std::move(reason);
  outcome_.blame = blame;
}

void Gpu::abandon(Thread& thread, std::string reason) {
  thread.state = Thread::kAbandoned;
  if (unknown_.empty()) unknown_ = std::move(reason);
}

void Gpu::startBlock(Block& block) {
  const Dim3 within = coordinatesOf(block.rank, plan_.cluster);
  auto& specials = block.specials;
  for (int axis = 0; axis < 3; ++axis) {
    specials[kBlockDim + axis] = word(plan_.block.extents[axis], plan_.block.taints[axis]);
    specials[kGridDim + axis] = word(plan_.grid.extents[axis], plan_.grid.taints[axis]);
    specials[kBlockIdx + axis] = word(block.index[axis], kBlockId);
    specials[kClusterDim + axis] = word(plan_.cluster[axis]);
    specials[kIdxInCluster + axis] = word(within[axis], kBlockId);
    specials[kClusterIdx + axis] = word(block.index[axis] / plan_.cluster[axis], kBlockId);
    specials[kClusterCount + axis] =
        word(plan_.grid.extents[axis] / plan_.cluster[axis], plan_.grid.taints[axis]);
  }
  specials[kClusterRank] = word(block.rank, kBlockId);
  specials[kClusterSize] = word(Dimensions{plan_.cluster}.count());
  specials[kWorkspaceHigh] = {workspace_ >> 32};
  specials[kWorkspaceLow] = {lowBits(workspace_, 32)};

  block.alive = plan_.block.count();
  block.cluster->alive += block.alive;
  block.threads.resize(block.alive);
  block.warps.resize(llvm::divideCeil(block.alive, kWarpSize));
  const Function& kernel = program_.functions.front();
  for (std::uint32_t rank = 0; rank < block.warps.size() * kWarpSize; ++rank) {
    Thread* thread = rank < block.alive ? &block.threads[rank] : nullptr;
    const std::uint32_t actor = detector_.addActor(thread);
    if (thread == nullptr) continue;
    thread->block = &block;
    thread->rank = rank;
    thread->clock.firstLane = actor - thread->lane();
    thread->tick();
    block.warps[rank / kWarpSize].alive |= 1U << thread->lane();
    const Dim3 index = coordinatesOf(rank, plan_.block.extents);
    for (int axis = 0; axis < 3; ++axis)
      thread->specials[kThreadIdx + axis] = word(
          index[axis], plan_.block.taints[axis] | (plan_.block.extents[axis] > 1 ? kThreadId : 0));
    thread->specials[kLane] = word(thread->lane(), kThreadId);
    thread->specials[kWarp] = word(rank / kWarpSize, kThreadId);
    thread->visits.resize(program_.sites.size());
    outcome_.work += std::ssize(program_.sites) / limits::kSitesPerWork;
    enter(*thread, kernel, {});
    for (const auto [slots, size, pieces] :
         llvm::zip(kernel.parameters, kernel.structureSizes, plan_.arguments)) {
      if (size == 0) {
        for (const auto [slot, piece] : llvm::zip(slots, pieces)) (*thread)[slot] = piece.value;
        continue;
      }
      const Address copy = thread->stack.allocate(size);
      for (const Piece& piece : pieces)
        thread->stack.store(copy + piece.offset, piece.size, piece.value);
      (*thread)[slots[0]] = {copy};
    }
    plan_.isReversed ? ready_.push_front(thread) : ready_.push_back(thread);
  }
}

bool Gpu::startNextCluster() {
  const std::size_t started = clusters_.size();
  if (started == plan_.clusters.size()) return false;
  const Dim3& first =
      plan_.clusters[plan_.isReversed ? plan_.clusters.size() - 1 - started : started];
  Cluster& cluster = clusters_.emplace_back();
  cluster.actor = detector_.addActor(nullptr);
  for (std::uint32_t rank = 0; rank < Dimensions{plan_.cluster}.count(); ++rank) {
    Block& block = blocks_.emplace_back();
    block.number = blocks_.size() - 1;
    block.rank = rank;
    block.cluster = &cluster;
    std::ranges::transform(first, coordinatesOf(rank, plan_.cluster), block.index.begin(),
                           std::plus());
    cluster.blocks.push_back(&block);
    startBlock(block);
  }
  return true;
}

void Gpu::wake(Thread& thread) {
  thread.state = Thread::kReady;
  ready_.push_back(&thread);
}

void Gpu::wakeAll(std::vector<Thread*>& threads) {
  std::ranges::sort(threads, {}, [&](const Thread* thread) {
    return plan_.isReversed ? ~thread->epoch().actor : thread->epoch().actor;
  });
  for (Thread* thread : std::exchange(threads, {})) wake(*thread);
}

void Gpu::endThread(Thread& thread) {
  Block& block = *thread.block;
  thread.state = Thread::kEnded;
  thread.registers = std::vector<Word>();
  thread.visits = std::vector<std::uint32_t>();
  thread.stack = {};
  ++changes_;
  --block.alive;
  block.warps[thread.rank / kWarpSize].alive &= ~(1U << thread.lane());
  if (!thread.hasReturned && block.skipper == nullptr) block.skipper = &thread;
  completeCollectives(block, thread.rank / kWarpSize);
  for (auto& [number, barrier] : block.barriers) openIfFull(block, barrier);
  Cluster& cluster = *block.cluster;
  --cluster.alive;
  if (thread.clusterRound > cluster.round) --cluster.arrived;
  openIfFull(cluster);
  if (cluster.blocks.size() == 1) return;
  block.exits.add(thread.clock);
  if (block.alive != 0) return;
  for (const Access& access : block.remoteAccesses) {
    if (!detector_.isBefore(access, {block.exits.snapshot()}))
      detector_.report(Race::kOutlivesBlock, access, access);
  }
}

bool Gpu::wakePollers(bool evenInVain) {
  const auto stays = [&](const Thread* thread) {
    return !evenInVain && thread->changesSeen == changes_;
  };
  std::vector<Thread*> woken;
  std::ranges::remove_copy_if(polling_, std::back_inserter(woken), stays);
  std::erase_if(polling_, std::not_fn(stays));
  for (auto& [address, barrier] : mbarriers_) {
    if (evenInVain) llvm::append_range(woken, std::exchange(barrier.waiters, {}));
  }
  wakeAll(woken);
  return !ready_.empty();
}

/// Each step is a greater liberty than the one before.
bool Gpu::unblock() {
  const auto force = [&](llvm::function_ref<bool(EffectKind)> kinds) {
    for (Block& block : blocks_) {
      for (unsigned warp = 0; block.alive != 0 && warp < block.warps.size(); ++warp)
        completeCollectives(block, warp, kinds);
    }
    return !ready_.empty();
  };
  if (force([](EffectKind kind) { return kind == EffectKind::ActiveMask; }) || endOldestBoxes() ||
      wakePollers(false))
    return true;
  if (startNextCluster()) return true;
  if (!unknown_.empty()) return false;
  if (std::exchange(changesAtRetry_, changes_) != changes_) futileRetries_ = 0;
  if (++futileRetries_ <= limits::kFutileRetries && wakePollers(true)) return true;
  return force([](EffectKind) { return true; });
}

void Gpu::explainHang() {
  if (!polling_.empty())
    return stop(RunOutcome::kStuck, "a thread waits for memory that no block of the run changes",
                lastCondition_);
  stop(RunOutcome::kStuck, "a wait at a barrier never ends");
  const Thread* waiter = nullptr;
  Divergence hang{.hangs = true};
  for (const auto& [address, barrier] : mbarriers_) {
    if (barrier.waiters.empty()) continue;
    if (!barrier.isInitialised) return;
    // A phase that has begun lacks something, and the others only follow from it.
    const bool hasBegun = barrier.pending != barrier.expected || barrier.bytes != 0;
    if (waiter != nullptr && (!hasBegun || hang.missingBytes != 0)) continue;
    waiter = barrier.waiters.front();
    hang.stage = {address, barrier.phase};
    hang.missingArrivals = barrier.pending;
    hang.missingBytes = barrier.bytes;
  }
  for (const Block& block : blocks_) {
    for (const Thread& thread : block.threads) {
      if (waiter == nullptr && thread.state == Thread::kAtBarrier) waiter = &thread;
    }
  }
  if (waiter == nullptr || outcome_.divergence) return;
  hang.site = waiter->siteOf(*waiter->waitingIn, program_);
  hang.waiter = hang.other = waiter->id();
  for (const Thread& thread : waiter->block->threads) {
    hang.control |= thread.control | thread.lastControl;
    if (thread.waitingIn != waiter->waitingIn || thread.state == Thread::kEnded)
      hang.other = thread.id();
  }
  outcome_.divergence = hang;
}

RunOutcome Gpu::run() {
  while (outcome_.ending == RunOutcome::kComplete && (!ready_.empty() || unblock())) {
    if (ready_.empty()) continue;
    Thread& thread = *ready_.front();
    ready_.pop_front();
    interpret(thread);
    if (thread.state == Thread::kYielded) wake(thread);
    // A block that runs for long must not keep the others from starting.
    if (outcome_.work * 2 * plan_.clusters.size() > plan_.workLimit * clusters_.size())
      startNextCluster();
    if (outcome_.work > plan_.workLimit)
      stop(RunOutcome::kTooLong, "it runs longer than the executor's limit");
  }
  if (!unknown_.empty() && outcome_.ending != RunOutcome::kInvalid) {
    outcome_.ending = RunOutcome::kUnknown;
    outcome_.reason = unknown_;
  }
  for (const Block& block : blocks_) {
    for (const Thread& thread : block.threads) {
      if (thread.state == Thread::kEnded) continue;
      if (outcome_.ending == RunOutcome::kComplete) explainHang();
      outcome_.stoppedAt.push_back(thread.next);
      for (const Frame& frame : llvm::drop_begin(thread.frames))
        outcome_.stoppedAt.push_back(frame.returnTo);
    }
  }
  outcome_.bufferNames = memory_.bufferNames();
  return std::move(outcome_);
}

RunOutcome simulate(const Program& program, const LaunchPlan& plan) {
  return Gpu(program, plan).run();
}

}  // namespace crl::executor
