#include "executor/gpu/race_detector.h"

#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

/// For one place: the unordered stores of one site, and the stores that later ones are known to
/// follow. The latter only let a conflict be blamed on each of them.
constexpr unsigned kRivalsKept = 4;
constexpr unsigned kOverwrittenKept = 3;
/// Of the races of one kind between two sites.
constexpr unsigned kWitnessesKept = 3;

}  // namespace

std::uint32_t RaceDetector::addActor(const Thread* thread) {
  actors_.push_back(thread);
  return actors_.size() - 1;
}

bool RaceDetector::isBefore(const Access& access, const Clock& clock) const {
  if (access.operation == kNone) return clock.knows({access.actor, access.epoch});
  return llvm::any_of(operations[access.operation].ends,
                      [&](Epoch end) { return clock.knows(end); });
}

bool RaceDetector::areCompatible(const Access& a, const Access& b) const {
  // Cooperative groups let the spare lanes of a tile repeat its last copy.
  if (a.operation != kNone && b.operation != kNone && a.actor != b.actor &&
      actors_[a.actor]->clock.firstLane == actors_[b.actor]->clock.firstLane &&
      (a.valueTaint & kVague) == 0 &&
      std::tie(a.site, a.visit, a.address, a.value) ==
          std::tie(b.site, b.visit, b.address, b.value))
    return true;
  if (a.isAtomic != b.isAtomic) return (a.isVolatile || a.isAtomic) && (b.isVolatile || b.isAtomic);
  if (!a.isAtomic) return false;
  const Block& first = *actors_[a.actor]->block;
  const Block& second = *actors_[b.actor]->block;
  const Scope needed = &first == &second                 ? Scope::Block
                       : first.cluster == second.cluster ? Scope::Cluster
                                                         : Scope::Device;
  return std::min(a.scope, b.scope) >= needed || regionOf(a.address) == kShared;
}

bool RaceDetector::hasProxyFenceBetween(const Access& earlier, const Thread& thread) const {
  const unsigned otherSpace = regionOf(earlier.address) == kShared ? kOnlyGlobal : kOnlyShared;
  const auto fences = [&](const Thread& fencer) {
    for (const Fence& fence : llvm::reverse(fencer.proxyFences)) {
      if ((fence.flags & otherSpace) == 0 && thread.clock.knows(fence.epoch))
        return isBefore(earlier, fence.clock);
    }
    return false;
  };
  return fences(*actors_[earlier.actor]) || fences(thread) ||
         llvm::any_of(actors_,
                      [&](const Thread* other) { return other != nullptr && fences(*other); });
}

void RaceDetector::report(Race::Kind kind, const Access& earlier, const Access& later) {
  const Thread& first = *actors_[earlier.actor];
  const Thread& second = *actors_[later.actor];
  const bool inOneWarp = first.clock.firstLane == second.clock.firstLane;
  unsigned sort = kind;
  for (const bool trait : {inOneWarp, first.block == second.block, earlier.value == later.value,
                           earlier.collectives == later.collectives, earlier.writes, later.writes,
                           earlier.readsOwnStore || later.readsOwnStore,
                           ((earlier.addressTaint | later.addressTaint) & kOverrun) != 0})
    sort = sort * 2 + (trait ? 1 : 0);
  if (++reported_[{earlier.site, later.site, sort}] > kWitnessesKept) return;
  Race race{kind, earlier, later, first.id(), second.id(), inOneWarp};
  race.laterRanBoth = !second.visits.empty() && second.visits[earlier.site] != 0;
  race.isLastTicket = earlier.isAtomic && later.writes && (later.control & kTicket) != 0;
  for (const Access* access : {&later, &earlier}) {
    if (access->operation != kNone && operations[access->operation].stage.barrier != 0)
      race.stage = operations[access->operation].stage;
  }
  race.stage.wasAwaited = earlier.operation != kNone && !operations[earlier.operation].ends.empty();
  outcome_.races.push_back(race);
}

bool RaceDetector::compare(const Thread& thread, const Access& earlier) {
  const Access& later = accesses_.back();
  ++outcome_.work;
  if (earlier.operation != kNone && earlier.operation == later.operation &&
      earlier.site == later.site && earlier.visit == later.visit)
    return true;
  // The read-only cache may keep a line through any barrier.
  const bool mayBeStale = later.isNonCoherent && earlier.actor != later.actor;
  if (mayBeStale || !isBefore(earlier, thread.clock)) {
    if (!areCompatible(earlier, later)) report(Race::kUnordered, earlier, later);
    return false;
  }
  if (later.usesAsyncProxy && !earlier.usesAsyncProxy && !earlier.isAtomic) {
    // The search is long where there is no fence, and one witness is enough.
    unsigned& isKnown = reported_[{earlier.site, later.site, ~0U - 2}];
    if (isKnown == 0 && !hasProxyFenceBetween(earlier, thread)) {
      isKnown = 1;
      report(Race::kNoProxyFence, earlier, later);
    }
  }
  return true;
}

void RaceDetector::push(std::uint32_t& list, std::uint32_t access, std::uint16_t bytes) {
  if (freeNodes_ == 0) {
    freeNodes_ = nodes_.size();
    nodes_.push_back({});
  }
  const std::uint32_t node = std::exchange(freeNodes_, nodes_[freeNodes_].next);
  nodes_[node] = {access, std::exchange(list, node), bytes};
}

void RaceDetector::drop(std::uint32_t& link) {
  const std::uint32_t node = std::exchange(link, nodes_[link].next);
  nodes_[node].next = std::exchange(freeNodes_, node);
}

template <typename Visit>
void RaceDetector::forEachCell(const Access& access, Visit visit) {
  const Address end = access.address + access.size;
  for (Address at = access.address; at < end; at = (at / kCellBytes + 1) * kCellBytes) {
    Cell*& page = pages_[at / kCellBytes / kCellsPerPage];
    if (page == nullptr) page = storage_.emplace_back().data();
    const unsigned length = std::min<Address>(end - at, kCellBytes);
    visit(page[at / kCellBytes % kCellsPerPage],
          static_cast<std::uint16_t>(lowBits(~0U, length) << at % kCellBytes));
    ++outcome_.work;
  }
}

void RaceDetector::checkRead(const Thread& thread, Cell& cell, std::uint16_t bytes) {
  Access& read = accesses_.back();
  bool isLatest = true;
  for (std::uint32_t node = cell.writes; node != 0; node = nodes_[node].next) {
    if ((nodes_[node].bytes & bytes) == 0) continue;
    const Access& write = accesses_[nodes_[node].access];
    if (std::exchange(isLatest, false))
      read.readsOwnStore = write.actor == read.actor && write.operation == kNone;
    compare(thread, write);
  }
  const Access& last = accesses_[nodes_[cell.reads].access];
  if (cell.reads != 0 && last.actor == read.actor && last.site == read.site &&
      nodes_[cell.reads].bytes == bytes)
    drop(cell.reads);
  push(cell.reads, accesses_.size() - 1, bytes);
}

void RaceDetector::checkWrite(const Thread& thread, Cell& cell, std::uint16_t bytes) {
  Access& write = accesses_.back();
  for (std::uint32_t node = cell.reads; node != 0 && write.ownRead == kNone;
       node = nodes_[node].next) {
    const Access& read = accesses_[nodes_[node].access];
    if ((nodes_[node].bytes & bytes) != 0 && read.actor == write.actor) write.ownRead = read.site;
  }
  for (std::uint32_t* link = &cell.reads; *link != 0;) {
    Node& node = nodes_[*link];
    if (write.operation != kNone && (node.bytes & bytes) != 0)
      outcome_.sites[write.site].refills = true;
    // Whatever would race with that read races with this store.
    if ((node.bytes & bytes) != 0 && compare(thread, accesses_[node.access]) && !write.isAtomic)
      node.bytes &= ~bytes;
    if (node.bytes == 0) {
      drop(*link);
    } else {
      link = &node.next;
    }
  }
  unsigned rivals = 0;
  unsigned overwritten = 0;
  for (std::uint32_t* link = &cell.writes; *link != 0;) {
    Node& node = nodes_[*link];
    if ((node.bytes & bytes) != 0) {
      const Access& earlier = accesses_[node.access];
      const bool isOrdered = compare(thread, earlier);
      const bool isAlike = earlier.site == write.site;
      const bool isFromOneWarp = actors_[earlier.actor]->clock.firstLane == thread.clock.firstLane;
      bool isRedundant = isOrdered && isAlike;
      if (isOrdered && !isAlike && !write.isAtomic) isRedundant = ++overwritten > kOverwrittenKept;
      if (!isOrdered && isAlike) {
        ++rivals;
        isRedundant = isFromOneWarp ? rivals > 1 : rivals == kRivalsKept;
      }
      if (isRedundant) node.bytes &= ~bytes;
    }
    if (node.bytes == 0) {
      drop(*link);
    } else {
      link = &node.next;
    }
  }
  push(cell.writes, accesses_.size() - 1, bytes);
}

void RaceDetector::check(const Thread& thread, const Access& access) {
  outcome_.work += limits::kWorkPerAccess;
  const unsigned region = regionOf(access.address);
  if (region >= backlogs_.size()) backlogs_.resize(region + 1);
  Backlog& backlog = backlogs_[region];
  accesses_.push_back(access);
  if (!backlog.isWritten && !access.writes) return backlog.reads.push_back(accesses_.size() - 1);
  backlog.isWritten = true;
  for (const std::uint32_t read : std::exchange(backlog.reads, {}))
    forEachCell(accesses_[read],
                [&](Cell& cell, std::uint16_t bytes) { push(cell.reads, read, bytes); });
  forEachCell(access, [&](Cell& cell, std::uint16_t bytes) {
    access.writes ? checkWrite(thread, cell, bytes) : checkRead(thread, cell, bytes);
  });
}

}  // namespace crl::executor
