#include "executor/gpu/gpu.h"
#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

/// Folds one more part into the hash of a wide value.
std::uint64_t combined(std::uint64_t hash, std::uint64_t part) {
  constexpr std::uint64_t kFnvPrime = 0x100000001b3;
  return hash * kFnvPrime + part;
}

}  // namespace

bool Gpu::isSharedVariable(std::int64_t offset, std::uint64_t size) const {
  const auto end = static_cast<std::int64_t>(offset + size);
  return end <= kReservedSharedBytes ||
         llvm::any_of(program_.sharedVariables, [&](const Variable& variable) {
           const std::int64_t start = offsetOf(variable.address);
           return offset >= start &&
                  end <= start + (variable.size != 0 ? variable.size : limits::kSharedBytes);
         });
}

std::optional<Address> Gpu::locate(Thread& thread, Word address, std::uint64_t size, bool writes) {
  const unsigned region = regionOf(address.bits);
  if (region == kLocal && thread.stack.holds(address.bits, size)) return address.bits;
  if (memory_.isBuffer(address.bits)) {
    outcome_.offsets |= address.taint;
    return address.bits;
  }
  outcome_.bounds |= address.taint & ~kPointer;
  const std::int64_t offset = lowBits(address.bits, kRankShift);
  const std::uint64_t rank = static_cast<std::uint64_t>(offsetOf(address.bits)) >> kRankShift;
  const std::vector<Block*>& blocks = thread.block->cluster->blocks;
  if (region == kShared && isSharedVariable(offset, size)) {
    if (rank < blocks.size())
      return baseOf(kShared) + (Address{blocks[rank]->number} << kRankShift) + offset;
    if (program_.usesClusters && rank < kWarpSize / 2) outcome_.neededClusterSize = rank + 1;
  }
  // Invented indices are out of range all the time, and many kernels read a little too far.
  const bool isOverrun = region == kShared || region == kLocal;
  if (isOverrun && outcome_.neededClusterSize == 0 &&
      (!writes || (address.taint & (kData | kVague)) != 0))
    return std::nullopt;
  stop(RunOutcome::kInvalid,
       isOverrun ? "it stores outside a variable" : "it follows a pointer that leads nowhere",
       address.taint | (region == kNull ? kPointer : 0));
  return std::nullopt;
}

Access Gpu::describe(Thread& thread, const Effect& effect, Address at, Word address,
                     std::uint64_t size, bool writes) {
  const std::uint32_t site = thread.siteOf(effect, program_);
  outcome_.reached[site] = true;
  SiteProfile& profile = outcome_.sites[site];
  // A copy is known by its target.
  if (writes && !std::exchange(profile.writes, true)) profile.addressTaint &= kVague;
  profile.addressTaint |= address.taint & (writes == profile.writes ? ~Taint{0} : kVague);
  if (writes == profile.writes) profile.region = regionOf(at);
  if (at % effect.alignment != 0 && (address.taint & (kData | kVague)) == 0)
    stop(RunOutcome::kInvalid, "it makes a misaligned access", address.taint);
  return {.address = at,
          .size = static_cast<std::uint32_t>(size),
          .actor = thread.epoch().actor,
          .epoch = thread.epoch().time,
          .site = site,
          .visit = thread.visits[site]++,
          .collectives = thread.collectives,
          .writes = writes,
          .isAtomic = effect.has(kAtomic),
          .isVolatile = effect.has(kVolatile),
          .isNonCoherent = effect.has(kNonCoherent),
          .scope = effect.scope,
          .control = static_cast<std::uint8_t>(thread.control),
          .addressTaint = address.taint & ~kPointer};
}

/// A block's shared memory is there only from its start to its exit.
void Gpu::noteRemote(Thread& thread, const Access& access) {
  if (regionOf(access.address) != kShared) return;
  Block& owner = ownerOf(access.address);
  if (&owner == thread.block) return;
  const auto hasStarted = [&](const Thread& other) {
    return thread.clock.knows({other.epoch().actor, 1});
  };
  if (!thread.clock.knows({owner.cluster->actor, 1}) && llvm::none_of(owner.threads, hasStarted))
    detector_.report(Race::kBeforeBlock, access, access);
  if (owner.alive == 0) return detector_.report(Race::kOutlivesBlock, access, access);
  owner.remoteAccesses.push_back(access);
}

void Gpu::record(Thread& thread, const Access& access) {
  if (access.size == 0) return;
  noteRemote(thread, access);
  detector_.check(thread, access);
}

Word Gpu::read(Thread& thread, Address at, unsigned size, ScalarKind kind, Taint via) {
  if (regionOf(at) != kLocal) return memory_.load(at, size, kind, via);
  const Word word = thread.stack.load(at, size);
  return {word.bits, word.taint | via};
}

void Gpu::write(Thread& thread, Address at, unsigned size, Word value) {
  value.taint |= thread.control;
  regionOf(at) == kLocal ? thread.stack.store(at, size, value) : memory_.store(at, size, value);
}

void Gpu::load(Thread& thread, const Effect& effect) {
  const Word address = thread[effect.in[0]];
  const std::optional<Address> at = locate(thread, address, effect.size, false);
  // A flag or a lock starts clear.
  const bool isClear =
      at && effect.has(kAtomic) && regionOf(*at) != kLocal && !memory_.isWritten(*at);
  // If no block of the grid ever raises the one that a thread waits for, the host does.
  if (isClear && thread.polled == *at && futileRetries_ >= limits::kFutileRetries / 2 &&
      std::ssize(blocks_) == plan_.grid.count())
    raisedByHost_.insert(*at);
  std::uint64_t hash = 0;
  for (const Part& part : effect.parts) {
    Word& value = thread[part.slot];
    value =
        at ? read(thread, *at + part.offset, part.size, part.kind, address.taint) : Word{0, kVague};
    if (isClear && regionOf(*at) != kShared)
      value = raisedByHost_.contains(*at)
                  ? Word{std::max<std::uint64_t>(value.bits, 1), value.taint}
                  : Word{};
    hash = combined(hash, value.bits);
  }
  if (!at || regionOf(*at) == kLocal) return;
  Access access = describe(thread, effect, *at, address, effect.size, false);
  access.value = hash;
  if (effect.has(kAtomic | kVolatile)) acquire(thread, effect, {*at, address.taint});
  record(thread, access);
  if (effect.has(kAtomic | kVolatile)) notePoll(thread, *at, hash);
}

void Gpu::store(Thread& thread, const Effect& effect, std::uint32_t operation) {
  const Word address = thread[effect.in[0]];
  const std::optional<Address> at = locate(thread, address, effect.size, true);
  if (!at) return;
  Word whole;
  for (const Part& part : effect.parts) {
    const Word value = thread[part.slot];
    write(thread, *at + part.offset, part.size,
          {value.bits, value.taint | (address.taint & kImplicit)});
    whole = {combined(whole.bits, lowBits(value.bits, part.size * 8)), whole.taint | value.taint};
  }
  if (regionOf(*at) == kLocal) return;
  Access access = describe(thread, effect, *at, address, effect.size, true);
  access.value = whole.bits;
  access.valueTaint = whole.taint;
  access.operation = operation;
  // A volatile store after a fence raises a flag, unless it stores data.
  access.isAtomic |=
      effect.has(kVolatile) && thread.releaseFence && (whole.taint & (kData | kVague)) == 0;
  record(thread, access);
  if (!effect.has(kAtomic | kVolatile)) return;
  releases_.erase(*at);
  release(thread, effect, *at);
  noteChange(thread, *at);
}

void Gpu::copy(Thread& thread, const Effect& effect, std::optional<Word> to,
               std::optional<Word> from, std::uint64_t size, Word filler,
               std::array<std::uint32_t, 2> operations) {
  if (size == 0) return;
  if (size > limits::kCopiedBytes) return stop(RunOutcome::kTooLong, "it copies too much at once");
  const std::optional<Address> source = from ? locate(thread, *from, size, false) : std::nullopt;
  const std::optional<Address> target = to ? locate(thread, *to, size, true) : std::nullopt;
  if (from && !source) filler = {0, kVague};
  constexpr std::uint64_t kEachByte = 0x01010101'01010101;
  const unsigned step = source ? 4 : 8;
  Word whole;
  for (std::uint64_t done = 0; target && done < size; done += step) {
    const unsigned length = std::min<std::uint64_t>(size - done, step);
    const Word value = source
                           ? read(thread, *source + done, length, ScalarKind::Integer, from->taint)
                           : Word{lowBits(filler.bits, 8) * kEachByte, filler.taint};
    write(thread, *target + done, length, value);
    whole = {combined(whole.bits, lowBits(value.bits, length * 8)), whole.taint | value.taint};
    outcome_.work += 2;
  }
  const auto note = [&](Address at, Word address, bool writes) {
    if (regionOf(at) == kLocal) return;
    Access access = describe(thread, effect, at, address, size, writes);
    access.value = whole.bits;
    access.valueTaint = whole.taint;
    access.operation = operations[writes ? 0 : 1];
    access.isAtomic &= writes;
    access.usesAsyncProxy = llvm::is_contained(
        {EffectKind::BulkCopy, EffectKind::TensorCopy, EffectKind::Wgmma}, effect.kind);
    record(thread, access);
  };
  if (source) note(*source, *from, false);
  if (target) note(*target, *to, true);
}

}  // namespace crl::executor
