#include "executor/gpu/gpu.h"

#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

/// A loop that polls more places than this is not seen to wait, and only loses its time slice.
constexpr std::size_t kPollsKept = 8;
/// In sorted contents each counter starts this far after its neighbour, as cursors into rows do.
constexpr std::uint64_t kCursorStep = 1 << 14;

/// How often a thread steps aside after an update. More would only make locks slow.
constexpr int kContests = 16;
/// The same for a thread that another one waits for.
constexpr int kPromptWakes = 64;
/// More than most loops that count their tries allow, and later than any deadline.
constexpr int kImpatientPolls = 1 << 14;
constexpr std::uint64_t kEndOfTime = std::uint64_t{1} << 60;

/// What a host would fill memory with, so that the first update changes it: the mark of an empty
/// slot for a compare-and-swap that expects one, a large number for a minimum, and else 0.
std::uint64_t blankFor(const Effect& effect, Word operand, Word second) {
  const std::uint64_t largest = lowBits(~0ULL, effect.size * 8) >> 1;
  const auto changes = [&](std::uint64_t old) {
    return effect.operation(old, operand.bits, second.bits) != old;
  };
  if (changes(0)) return 0;
  for (const std::uint64_t blank : {largest, largest * 2 + 1}) {
    if ((operand.bits != 0 || second.bits != 0) && changes(blank)) return blank;
  }
  return 0;
}

}  // namespace

void Handover::add(const Thread& thread) {
  if (thread.deviceFence) fenced_.add(thread.deviceFence->clock);
  for (const auto [all, own] : llvm::zip(observed_, thread.observed)) all.add(own.base);
}

void Handover::passTo(Thread& thread) {
  for (const auto [all, own] : llvm::zip(observed_, thread.observed)) own.acquire(all.snapshot());
  if (!fenced_.snapshot()) return;
  thread.deviceFence = {.clock = {fenced_.snapshot(), thread.clock.firstLane},
                        .scope = Scope::Device};
  if (!thread.releaseFence) thread.releaseFence = thread.deviceFence;
  thread.releaseFence->clock.acquire(fenced_.snapshot());
}

void Gpu::fence(Thread& thread, const Effect& effect) {
  if (effect.has(kAcquires)) {
    thread.clock.acquire(std::exchange(thread.observed[0].base, nullptr));
    if (effect.scope == Scope::Device)
      thread.clock.acquire(std::exchange(thread.observed[1].base, nullptr));
  }
  const Clock before = thread.clock;
  thread.tick();
  const Fence fence{before, thread.epoch(), effect.flags, effect.scope};
  if (effect.kind == EffectKind::ProxyFence) thread.proxyFences.push_back(fence);
  if (!effect.has(kReleases)) return;
  thread.releaseFence = fence;
  if (effect.scope == Scope::Device) thread.deviceFence = fence;
}

void Gpu::release(Thread& thread, const Effect& effect, Address at) {
  const bool releases = effect.has(kReleases);
  if (!releases && !thread.releaseFence) return;
  Releases& published = releases_[at];
  const Scope scope = releases ? effect.scope : std::min(effect.scope, thread.releaseFence->scope);
  for (const Block* block : thread.block->cluster->blocks) {
    if (block == thread.block || scope > Scope::Block)
      published.ofBlocks[block].add(releases ? thread.clock : thread.releaseFence->clock);
  }
  if (effect.scope == Scope::Device && (releases || thread.deviceFence))
    published.ofAll.add(releases ? thread.clock : thread.deviceFence->clock);
  thread.tick();
}

void Gpu::acquire(Thread& thread, const Effect& effect, Word address) {
  const auto found = releases_.find(address.bits);
  if (found == releases_.end()) return;
  outcome_.synchronisesByMemory = true;
  if (regionOf(address.bits) != kShared && effect.scope == Scope::Device) {
    const auto& blocks = found->second.ofBlocks;
    if (llvm::any_of(blocks, [&](const auto& entry) { return entry.first != thread.block; })) {
      outcome_.hasHandOff = true;
    } else if (effect.kind == EffectKind::Load) {
      outcome_.ownFlags |= address.taint;
    }
  }
  outcome_.work += static_cast<std::int64_t>(thread.epoch().actor) / limits::kClockEntriesPerWork;
  const bool acquires = effect.has(kAcquires);
  (acquires ? thread.clock : thread.observed[0])
      .acquire(found->second.ofBlocks[thread.block].snapshot());
  if (effect.scope == Scope::Device)
    (acquires ? thread.clock : thread.observed[1]).acquire(found->second.ofAll.snapshot());
}

void Gpu::notePoll(Thread& thread, Address at, std::uint64_t value) {
  const std::uint64_t seen = (at * 31 + value) * 31 + thread.next;
  if (!llvm::is_contained(thread.polls, seen)) {
    if (thread.polls.size() == kPollsKept) thread.polls.erase(thread.polls.begin());
    return thread.polls.push_back(seen);
  }
  // A volatile read of the same value is no wait unless its loop tests it.
  if (!thread.waitingIn->has(kAtomic)) return;
  outcome_.hasPolled = true;
  if (plan_.isImpatient && impatientPolls_ < kImpatientPolls) {
    ++impatientPolls_;
    thread.time = std::min(thread.time * 2, kEndOfTime);
    return;
  }
  thread.state = Thread::kPolling;
  thread.polled = at;
  thread.changesSeen = changes_;
  polling_.push_back(&thread);
}

/// A thread that waits there goes on at once. It would otherwise see only the last of several
/// values, and so learn more than its wait promises.
void Gpu::noteChange(Thread& thread, Address at) {
  ++changes_;
  if (promptWakes_ == kPromptWakes) return;
  const auto waiter = llvm::find_if(polling_, [&](Thread* other) { return other->polled == at; });
  if (waiter == polling_.end()) return;
  ++promptWakes_;
  (*waiter)->state = Thread::kReady;
  ready_.push_front(*waiter);
  polling_.erase(waiter);
  thread.state = Thread::kYielded;
}

void Gpu::update(Thread& thread, const Effect& effect) {
  const Word address = thread[effect.in[0]];
  const std::optional<Address> at = locate(thread, address, effect.size, true);
  const Word operand = thread[effect.in[1]];
  const Word second = thread[effect.in[2]];
  Word& result = thread[effect.out[0]];
  result = {0, kVague};
  if (!at) return;
  Word old = read(thread, *at, effect.size, ScalarKind::Integer, address.taint);
  if (memory_.isBuffer(*at) && !memory_.isWritten(*at)) {
    // Counters start clear. Only those that the thread chooses among may be cursors.
    const bool isChosen = (address.taint & (kThreadId | kBlockId | kData)) != 0;
    const bool isCursor = isChosen && effect.has(kAdds) && operand.bits != 0 &&
                          plan_.contents.kind == MemoryFill::kSorted;
    old = {isCursor ? lowBits(offsetOf(*at) * kCursorStep, 30) : 0, isChosen ? old.taint : 0};
    if (!effect.has(kAdds)) old.bits = blankFor(effect, operand, second);
  }
  const Word now{effect.operation(old.bits, operand.bits, second.bits),
                 old.taint | operand.taint | second.taint};
  write(thread, *at, effect.size, now);
  result = {old.bits, old.taint | kTicket | kThreadId};
  if (regionOf(*at) == kLocal) return;
  Access access = describe(thread, effect, *at, address, effect.size, true);
  access.value = now.bits;
  access.valueTaint = operand.taint | second.taint;
  const bool isRead = effect.out[0] != kSink;
  outcome_.synchronisesByMemory |= isRead;
  if (isRead) acquire(thread, effect, {*at, address.taint});
  record(thread, access);
  release(thread, effect, *at);
  if (now.bits != old.bits) {
    thread.polls.clear();
    noteChange(thread, *at);
  } else if (isRead) {
    notePoll(thread, *at, old.bits);
  }
  // Otherwise each thread would be through its critical section before the next one tried the lock.
  if (isRead && plan_.isReversed && !plan_.isImpatient && thread.state != Thread::kPolling &&
      contests_++ < kContests) {
    thread.state = Thread::kYielded;
    if (ready_.empty() && now.bits != old.bits) startNextCluster();
  }
}

}  // namespace crl::executor
