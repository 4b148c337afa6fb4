#include "program/judge.h"

#include <algorithm>
#include <utility>

namespace crl::checks {

std::uint64_t totalAnomalies(const Tallies& tallies) {
  std::uint64_t total = 0;
  for (const auto& [place, tally] : tallies) total += tally.anomalies;
  return total;
}

std::uint64_t fewestTrials(const Tallies& tallies) {
  std::uint64_t fewest = tallies.empty() ? 0 : UINT64_MAX;
  for (const auto& [place, tally] : tallies) fewest = std::min(fewest, tally.trials);
  return fewest;
}

Judge::Judge(int computeCapability, Measure measure)
    : computeCapability_(computeCapability), measure_(std::move(measure)) {}

Result Judge::run(const RuleCheck& entry) {
  if (computeCapability_ < entry.check.minimumComputeCapability) {
    return {&entry, {}, Verdict::Skipped};
  }
  const Tallies& tallies = talliesOf(entry.check);
  return {&entry, tallies, verdictOn(entry.check, tallies)};
}

const Tallies& Judge::talliesOf(const Check& check) {
  const auto [known, isNew] = measured_.try_emplace(check.name);
  if (isNew) {
    for (const Experiment& experiment : check.experiments) {
      known->second[experiment.place] = measure_(experiment);
    }
  }
  return known->second;
}

Verdict Judge::verdictOn(const Check& check, const Tallies& tallies) {
  const bool shown = totalAnomalies(tallies) > 0;
  if (check.claim != Claim::Safe) return shown ? Verdict::Confirmed : Verdict::NotObserved;
  if (shown) return Verdict::Failed;
  const bool controlFired = totalAnomalies(talliesOf(findCheck(check.twin).check)) > 0;
  return controlFired && fewestTrials(tallies) >= kRequiredTrials ? Verdict::Confirmed
                                                                  : Verdict::Inconclusive;
}

}  // namespace crl::checks
