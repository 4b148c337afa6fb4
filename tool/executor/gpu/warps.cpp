#include "executor/gpu/gpu.h"

#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

std::uint32_t maskOf(Thread& thread) {
  const Effect& effect = *thread.waitingIn;
  return effect.in.empty() ? ~0U : thread[effect.in[0]].bits | 1U << thread.lane();
}

/// As the PTX ISA gives it for `shfl`. None if it is out of range.
std::optional<unsigned> sourceLane(ShuffleMode mode, unsigned lane, unsigned operand,
                                   unsigned packed) {
  const int segment = packed >> 8 & 31;
  const int first = lane & segment;
  const int last = first | (packed & 31 & ~segment);
  const int amount = operand & 31;
  const int own = lane;
  const int source =
      std::array{own - amount, own + amount, own ^ amount, first | (amount & ~segment)}[mode];
  return (mode == kUp ? source >= last : source <= last) ? std::optional<unsigned>(source)
                                                         : std::nullopt;
}

void synchronise(llvm::ArrayRef<Thread*> lanes) {
  Clock joined = lanes.front()->clock;
  Handover handover;
  for (const Thread* lane : lanes) {
    handover.add(*lane);
    joined.acquire(lane->clock.base);
    std::ranges::transform(joined.lanes, lane->clock.lanes, joined.lanes.begin(),
                           [](auto a, auto b) { return std::max(a, b); });
  }
  for (Thread* lane : lanes) {
    lane->clock = joined;
    handover.passTo(*lane);
    lane->tick();
  }
}

}  // namespace

void Gpu::complete(llvm::ArrayRef<Thread*> lanes) {
  const Effect& first = *lanes.front()->waitingIn;
  outcome_.work += limits::kWorkPerLaneOfCollective * std::ssize(lanes);
  if (first.kind == EffectKind::WarpBarrier) return synchronise(lanes);
  std::array<Word, kWarpSize> values;
  values.fill({0, kVague});
  std::uint32_t present = 0;
  Word total;
  for (Thread* lane : lanes) {
    const Effect& effect = *lane->waitingIn;
    const Word value = values[lane->lane()] = effect.in.size() > 1 ? (*lane)[effect.in[1]] : Word();
    if (first.kind == EffectKind::Reduce)
      total.bits = present == 0 ? value.bits : first.operation(total.bits, value.bits, 0);
    if (first.kind == EffectKind::Ballot) total.bits |= value.bits << lane->lane();
    total.taint |= value.taint | lane->control;
    present |= 1U << lane->lane();
  }
  for (Thread* lane : lanes) {
    Thread& thread = *lane;
    const Effect& effect = *thread.waitingIn;
    std::array<Word, 2> results{total, Word{present, thread.control}};
    if (first.kind == EffectKind::ActiveMask) results[0] = results[1];
    if (first.kind == EffectKind::Match) {
      for (const Thread* other : lanes)
        results[0].bits |= (values[other->lane()].bits == values[thread.lane()].bits ? 1U : 0U)
                           << other->lane();
    }
    if (first.kind == EffectKind::Shuffle) {
      const Word operand = thread[effect.in[2]];
      // The intrinsics put 32 less the width in the second byte.
      const Word packed = thread[effect.in[3]];
      if (static_cast<std::int32_t>(packed.bits) < 0)
        return stop(RunOutcome::kInvalid, "it shuffles in more than 32 lanes", packed.taint);
      const auto source = sourceLane(effect.shuffle, thread.lane(), operand.bits, packed.bits);
      const Word value = values[source.value_or(thread.lane())];
      results = {Word{value.bits, value.taint | operand.taint}, Word{source ? 1U : 0U, kThreadId}};
    }
    for (const auto [slot, result] : llvm::zip(effect.out, results)) thread[slot] = result;
    ++thread.collectives;
  }
}

bool Gpu::completeCollectives(Block& block, unsigned index,
                              llvm::function_ref<bool(EffectKind)> forced) {
  Warp& warp = block.warps[index];
  Thread* const threads = &block.threads[index * kWarpSize];
  bool hasCompleted = false;
  for (std::uint32_t left = warp.waiting; left != 0;) {
    Thread& leader = threads[llvm::countr_zero(left)];
    const EffectKind kind = leader.waitingIn->kind;
    const std::uint32_t mask = maskOf(leader);
    std::vector<Thread*> lanes;
    std::uint32_t present = 0;
    for (std::uint32_t others = left & mask; others != 0; others &= others - 1) {
      Thread& other = threads[llvm::countr_zero(others)];
      const bool isAlike = kind == EffectKind::ActiveMask ? other.next == leader.next
                                                          : other.waitingIn->kind == kind;
      if (!isAlike || maskOf(other) != mask) continue;
      lanes.push_back(&other);
      present |= 1U << other.lane();
    }
    left &= ~present;
    const bool isWhole = present == (mask & warp.alive);
    if (!isWhole && !(forced && forced(kind))) continue;
    if (!isWhole && kind == EffectKind::WarpBarrier)
      outcome_.doubt = "some lanes never reach a barrier of their warp";
    complete(lanes);
    warp.waiting &= ~present;
    // The warp goes on first, while its registers are in the cache.
    if (!plan_.isReversed) std::ranges::reverse(lanes);
    for (Thread* lane : lanes) {
      lane->state = Thread::kReady;
      ready_.push_front(lane);
    }
    hasCompleted = true;
  }
  return hasCompleted;
}

void Gpu::joinCollective(Thread& thread) {
  Warp& warp = thread.block->warps[thread.rank / kWarpSize];
  thread.state = Thread::kInCollective;
  warp.waiting |= 1U << thread.lane();
  if ((maskOf(thread) & warp.alive & ~warp.waiting) == 0)
    completeCollectives(*thread.block, thread.rank / kWarpSize);
}

}  // namespace crl::executor
