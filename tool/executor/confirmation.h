#pragma once

#include "executor/hazards.h"
#include "executor/search/search.h"

namespace crl::executor {

inline bool isShared(const Access& access) { return regionOf(access.address) == kShared; }

/// What is left of a race once the invented numbers behind its addresses have changed.
enum class Confirmation : std::uint8_t { None, SameSites, SameRace };

/// Runs a race's launch again with other invented numbers, to tell whether it needs just those.
class Confirmer {
 public:
  Confirmer(Search& search, const Program& program, const LaunchSpace& space)
      : search_(search), program_(program), space_(space) {}

  /// Changes all of `taint`. A store `isOfRemainder` if only odd sizes reach it.
  Confirmation confirm(const Clash& clash, const Trial& trial, Taint taint, bool isOfRemainder);
  /// Only unsorted offsets make segments overlap, and `sorted-offsets` rules those out.
  bool needsUnsortedOffsets(const Race& race) const;
  /// `in-bounds` keeps a loaded index inside the row that it is added to.
  bool mayLeaveRow(const Race& race, const Trial& trial);

 private:
  /// Two more runs with other values of `taint`. Either may be null.
  std::array<const Trial*, 2> scattered(const Trial& trial, Taint taint);
  /// Whether both accesses add to what they have loaded, and meet only where that is random.
  bool needsRandomOffsets(const Race& race) const;

  Search& search_;
  const Program& program_;
  const LaunchSpace& space_;
  std::optional<const Trial*> inRows_;
  std::vector<std::tuple<const Trial*, Taint, std::array<const Trial*, 2>>> confirmations_;
};

}  // namespace crl::executor
