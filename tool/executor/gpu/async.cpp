// An asynchronous operation moves its bytes at once. Only the race detector keeps it in flight.

#include "executor/gpu/gpu.h"
#include "model/tensor_map.h"

namespace crl::executor {
namespace {

constexpr std::uint64_t kChunk = 16;

/// The places that an operation reaches: its own, or the same in each block of a mask of ranks.
llvm::SmallVector<Address, 4> multicast(Address address, std::uint64_t ranks) {
  llvm::SmallVector<Address, 4> places;
  for (unsigned rank = 0; rank < 16; ++rank) {
    if ((ranks >> rank & 1) != 0) places.push_back(inBlockOfRank(address, rank));
  }
  if (places.empty()) places.push_back(address);
  return places;
}

/// The 16-byte chunks of some rows of a matrix in shared memory, in the canonical layouts of PTX.
std::vector<std::uint64_t> chunksOf(std::uint64_t descriptor, const Effect& product,
                                    bool isTransposed, std::uint64_t firstRow, std::uint64_t rows) {
  const auto field = [&](unsigned position) {
    return lowBits(descriptor >> position, 14) * kChunk;
  };
  const std::uint64_t start = field(0);
  const std::uint64_t leading = field(16);
  const std::uint64_t stride = field(32);
  const std::uint64_t width = product.queue == Queue::Wgmma
                                  ? std::array{16, 128, 64, 32}[descriptor >> 62]
                                  : std::array{16, 128, 128, 16, 64, 16, 32, 16}[descriptor >> 61];
  std::vector<std::uint64_t> chunks;
  const auto add = [&](std::uint64_t offset) {
    const std::uint64_t at = start + offset;
    chunks.push_back(at ^ ((at >> 7) % (width / kChunk) * kChunk));
  };
  if (isTransposed) {
    const auto [alongRow, alongK] =
        width == kChunk ? std::pair(stride, leading) : std::pair(leading, stride);
    for (std::uint64_t k = 0; k < product.size / 2; ++k) {
      for (std::uint64_t byte = 2 * firstRow; byte < 2 * (firstRow + rows); byte += kChunk)
        add(byte / width * alongRow + byte % width + k / 8 * alongK + k % 8 * width);
    }
  } else {
    for (std::uint64_t row = firstRow; row < firstRow + rows; ++row) {
      for (std::uint64_t byte = 0; byte < product.size; byte += kChunk)
        add(row / 8 * stride + row % 8 * width + byte / width * leading + byte % width);
    }
  }
  llvm::sort(chunks);
  return chunks;
}

}  // namespace

std::uint32_t Gpu::startOperation(Thread& thread, std::optional<Queue> queue) {
  const auto operation = static_cast<std::uint32_t>(detector_.operations.size());
  detector_.operations.emplace_back();
  if (queue) thread.queues[static_cast<int>(*queue)].open.push_back(operation);
  return operation;
}

void Gpu::copyAsync(Thread& thread, const Effect& effect) {
  const Word to = thread[effect.in[0]];
  const std::uint64_t size = lowBits(thread[effect.in[2]].bits, 32);
  const std::uint64_t available = std::min(lowBits(thread[effect.in[3]].bits, 32), size);
  const std::uint32_t operation = startOperation(thread, Queue::Copy);
  copy(thread, effect, to, thread[effect.in[1]], available, {}, {operation, operation});
  copy(thread, effect, Word{to.bits + available, to.taint}, std::nullopt, size - available, {},
       {operation, operation});
}

void Gpu::copyInBulk(Thread& thread, const Effect& effect) {
  const Word first = thread[effect.in[0]];
  std::optional<Word> source = thread[effect.in[1]];
  std::uint64_t size = lowBits(thread[effect.in[2]].bits, 32);
  Address unseenMap = 0;
  if (effect.kind == EffectKind::TensorCopy) {
    const std::optional<Address> map = locate(thread, *source, sizeof(std::uint64_t), false);
    const std::uint64_t head =
        map ? read(thread, *map, sizeof head, ScalarKind::Integer, 0).bits : 0;
    if (head >> 32 != static_cast<std::uint64_t>(kTensorMapTag) >> 32) unseenMap = source->bits;
    size = unseenMap == 0 ? lowBits(head, 32) : kSmallestBox;
    source.reset();
  }
  if (!effect.has(kWrites)) {
    const std::uint32_t reading = startOperation(thread, Queue::Bulk);
    detector_.operations[reading].isOnlyRead = true;
    // Where in the tensor a box goes is not followed.
    if (!source) return copy(thread, effect, std::nullopt, first, size, {}, {kNone, reading});
    return copy(thread, effect, first, source, size, {},
                {startOperation(thread, Queue::Bulk), reading});
  }
  const Word signal = thread[effect.in[3]];
  const std::uint64_t ranks = lowBits(thread[effect.in[4]].bits, 16);
  llvm::SmallVector<Mbarrier*> barriers;
  for (Address place : multicast(signal.bits, ranks)) {
    // Of each pair of blocks, the one of the barrier's parity gets the signal.
    if (effect.has(kInPairs))
      place = (place & ~(Address{1} << kRankShift)) | (signal.bits & Address{1} << kRankShift);
    barriers.push_back(mbarrierAt(thread, effect, {place, signal.taint}));
    if (barriers.back() == nullptr) return;
  }
  const std::uint32_t reading = startOperation(thread, std::nullopt);
  const auto places = multicast(first.bits, ranks);
  for (const auto [place, barrier] : llvm::zip(places, barriers)) {
    const std::uint32_t writing = startOperation(thread, std::nullopt);
    passOnPhases(thread, *barrier);
    track(*barrier, reading);
    track(*barrier, writing);
    copy(thread, effect, Word{place, first.taint}, source, size, {0, kVague}, {writing, reading});
    barrier->bytes -= static_cast<std::int64_t>(size);
    barrier->transfers.push_back({{reading, writing}, static_cast<std::int64_t>(size)});
    const Word to{place, first.taint};
    if (const auto at = unseenMap != 0 ? locate(thread, to, size, true) : std::nullopt) {
      Access access = describe(thread, effect, *at, to, size, true);
      access.operation = writing;
      barrier->boxes.push_back({unseenMap, access, &thread, thread.clock});
      boxStarts_.insert({lowBits(*at, kRankShift), unseenMap});
    }
    if (advanceIfDone(*barrier)) thread.state = Thread::kYielded;
  }
}

void Gpu::storeAsync(Thread& thread, const Effect& effect) {
  Mbarrier* barrier = mbarrierAt(thread, effect, thread[effect.in[1]]);
  if (barrier == nullptr) return;
  const std::uint32_t operation = startOperation(thread, std::nullopt);
  passOnPhases(thread, *barrier);
  track(*barrier, operation);
  store(thread, effect, operation);
  barrier->bytes -= effect.size;
  barrier->transfers.push_back({{operation}, effect.size});
  advanceIfDone(*barrier);
}

/// The first lane of each warp stands for its share of a `wgmma`.
void Gpu::readOperand(Thread& thread, const Effect& effect) {
  if (effect.queue == Queue::Wgmma && thread.lane() != 0) return;
  const Word descriptor = thread[effect.in[0]];
  std::uint64_t rows = thread[effect.in[1]].bits;
  std::uint64_t firstRow = 0;
  if (thread[effect.in[3]].bits != 0) {
    rows /= kWarpgroupSize / kWarpSize;
    firstRow = thread.rank % kWarpgroupSize / kWarpSize * rows;
  }
  const std::uint32_t operation = startOperation(thread, effect.queue);
  const auto chunks =
      chunksOf(descriptor.bits, effect, thread[effect.in[2]].bits != 0, firstRow, rows);
  const unsigned rank = thread.block->rank;
  for (const Address base :
       multicast(baseOf(kShared), 1U << rank | (effect.has(kInPairs) ? 1U << (rank ^ 1) : 0))) {
    for (std::size_t first = 0, end = 1; first < chunks.size(); first = end++) {
      while (end < chunks.size() && chunks[end] <= chunks[end - 1] + kChunk) ++end;
      copy(thread, effect, std::nullopt, Word{base + chunks[first], descriptor.taint},
           chunks[end - 1] + kChunk - chunks[first], {}, {kNone, operation});
    }
  }
}

void Gpu::arriveAfter(Thread& thread, const Effect& effect) {
  const Word signal = thread[effect.in[0]];
  llvm::SmallVector<Mbarrier*> barriers;
  for (const Address place : multicast(signal.bits, lowBits(thread[effect.in[1]].bits, 16))) {
    barriers.push_back(mbarrierAt(thread, effect, {place, signal.taint}));
    if (barriers.back() == nullptr) return;
  }
  Groups& groups = thread.queues[static_cast<int>(effect.queue)];
  for (Mbarrier* barrier : barriers) {
    for (const Groups::Operations& group : llvm::concat<Groups::Operations>(
             groups.committed, llvm::MutableArrayRef(&groups.open, 1))) {
      for (const std::uint32_t operation : group) {
        // A later signal adds nothing that matters to the first few.
        if (detector_.operations[operation].ends.size() < 2 * barriers.size())
          track(*barrier, operation);
        ++outcome_.work;
      }
    }
    if (effect.has(kKeepsPending)) continue;
    // The signal follows the operations, and those follow all that their thread knew.
    if (effect.queue == Queue::Tcgen05) barrier->released.add(thread.clock);
    passOnPhases(thread, *barrier);
    barrier->arrivals.push_back({thread.clock.firstLane, thread.epoch().time});
    --barrier->pending;
    if (advanceIfDone(*barrier)) thread.state = Thread::kYielded;
  }
  thread.tick();
}

void Gpu::waitForGroups(Thread& thread, const Effect& effect) {
  std::vector<Thread*> waiters{&thread};
  if (effect.queue == Queue::Wgmma) {
    // Any warp's wait ends the reads of all four, so they are taken together. It is no barrier.
    const std::uint32_t first = thread.rank - thread.rank % kWarpgroupSize;
    std::vector<Thread*>& arrived = thread.block->wgmmaWaiters[first];
    arrived.push_back(&thread);
    thread.state = Thread::kAtBarrier;
    if (arrived.size() <
        std::min<std::size_t>(kWarpgroupSize, thread.block->threads.size() - first))
      return;
    waiters = std::exchange(arrived, {});
  }
  llvm::SmallVector<Epoch, 1> ends;
  for (Thread* waiter : waiters) {
    waiter->tick();
    ends.push_back(waiter->epoch());
  }
  for (Thread* waiter : waiters) {
    auto& committed = waiter->queues[static_cast<int>(effect.queue)].committed;
    const std::size_t done =
        committed.size() -
        std::min<std::size_t>(lowBits((*waiter)[waiter->waitingIn->in[0]].bits, 32),
                              committed.size());
    for (Groups::Operations& group : llvm::MutableArrayRef(committed).take_front(done)) {
      llvm::erase_if(group, [&](std::uint32_t index) {
        AsyncOperation& operation = detector_.operations[index];
        const bool hasEnded = operation.isOnlyRead || !effect.has(kOnlyReads);
        if (hasEnded) operation.ends.append(ends);
        return hasEnded;
      });
    }
    committed.erase(std::remove_if(committed.begin(), committed.begin() + done,
                                   std::mem_fn(&Groups::Operations::empty)),
                    committed.begin() + done);
  }
  if (effect.queue == Queue::Wgmma) wakeAll(waiters);
}

}  // namespace crl::executor
