#pragma once

#include "executor/hazards.h"
#include "executor/search/search.h"

// Which of the races that the runs have seen can really happen. A launch that the search has made
// up may break relations that only the callers keep, such as a stride that covers its row, or
// segments that are disjoint. So a race whose addresses depend on invented arguments or contents
// counts only if the same two accesses meet again when those are all changed.

namespace crl::executor {

struct ConfirmedRace {
  Clash clash;
  const Trial* trial = nullptr;
  bool dependsOnData = false;
  bool isKeptApartByData = false;
  Assumptions mayBreak;  ///< Those that the run may not have kept to.
};

inline bool overruns(const Race& race) {
  return ((race.earlier.addressTaint | race.later.addressTaint) & kOverrun) != 0;
}

struct Judgement {
  /// By site.
  std::vector<bool> isReached;  ///< In a whole run.
  std::map<std::uint32_t, std::string> doubts;
  std::map<std::uint32_t, ConfirmedRace> confirmedRaces;  ///< The worst of each.

  const Trial* divergent = nullptr;
  /// Why no site counts as tested, if none does.
  std::string failure;
};

/// Only the `wanted` sites are judged. It may make further runs.
Judgement judge(Search& search, const Program& program, const LaunchSpace& space,
                const std::vector<bool>& wanted);

}  // namespace crl::executor
