// A tensor map is opaque on the device. Where the host's call that makes it is out of sight, the
// bytes that a phase expects tell how far its boxes reach. That cannot expose a wrong count.
#include "executor/gpu/gpu.h"
#include "executor/gpu/limits.h"

namespace crl::executor {

std::int64_t Gpu::roomOfBoxes(Address map) const {
  std::set<Address> starts;
  for (const auto& [start, owner] : boxStarts_) starts.insert(start);
  for (const auto& [address, barrier] : mbarriers_) starts.insert(lowBits(address, kRankShift));
  for (const Variable& variable : program_.sharedVariables)
    starts.insert(offsetOf(variable.address) + variable.size);
  std::int64_t room = limits::kSharedBytes;
  for (const auto& [start, owner] : boxStarts_) {
    const auto next = starts.upper_bound(start);
    if (owner == map && next != starts.end()) room = std::min<std::int64_t>(room, *next - start);
  }
  return room;
}

void Gpu::endBoxes(Mbarrier& barrier) {
  struct Share {
    std::int64_t boxes = 0;
    std::int64_t room = 0;
  };
  std::map<Address, Share> shares;
  // By how much the boxes would exceed the expected bytes if each filled its room.
  std::int64_t slack = -barrier.bytes;
  for (const Box& box : barrier.boxes) {
    Share& share = shares[box.map];
    if (share.boxes++ == 0) share.room = roomOfBoxes(box.map);
    slack += share.room - kSmallestBox;
  }
  for (Box& box : std::exchange(barrier.boxes, {})) {
    const Share& share = shares[box.map];
    const std::int64_t least = share.room - llvm::divideCeilSigned(slack, share.boxes);
    if (slack < 0 || least <= kSmallestBox) continue;
    // The copy is still in flight, so all that has come since its issue is unordered with it.
    box.access.address += kSmallestBox;
    box.access.size = least - kSmallestBox;
    box.access.usesAsyncProxy = true;
    box.access.valueTaint = kVague;
    std::swap(box.issuer->clock, box.clock);
    detector_.check(*box.issuer, box.access);
    std::swap(box.issuer->clock, box.clock);
  }
  barrier.bytes = 0;
  advanceIfDone(barrier);
}

/// A younger phase may lack a copy that another block issues only after this one.
bool Gpu::endOldestBoxes() {
  Mbarrier* oldest = nullptr;
  for (auto& [address, barrier] : mbarriers_) {
    if (!barrier.boxes.empty() && barrier.pending <= 0 &&
        (oldest == nullptr ||
         barrier.boxes[0].access.operation < oldest->boxes[0].access.operation))
      oldest = &barrier;
  }
  if (oldest != nullptr) endBoxes(*oldest);
  return oldest != nullptr;
}

}  // namespace crl::executor
