// Turns measurements into verdicts.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "harness/detectors.h"
#include "program/catalogue.h"

namespace crl::checks {

enum class Verdict : std::uint8_t {
  Confirmed,
  NotObserved,   ///< A harmful or unpromised anomaly did not show.
  Inconclusive,  ///< A safe claim held, but in too few trials or beside a silent control.
  Failed,        ///< A safe claim met an anomaly.
  Skipped,       ///< The GPU lacks an instruction that the check is about.
};

using Tallies = std::map<Place, Tally>;

std::uint64_t totalAnomalies(const Tallies& tallies);
/// The count in the place that had the fewest.
std::uint64_t fewestTrials(const Tallies& tallies);

struct Result {
  const RuleCheck* entry = nullptr;
  Tallies tallies;
  Verdict verdict = Verdict::Skipped;
};

/// Measures each check once, however many others it is the control for.
class Judge {
 public:
  using Measure = std::function<Tally(const Experiment&)>;

  Judge(int computeCapability, Measure measure);

  Result run(const RuleCheck& entry);

 private:
  const Tallies& talliesOf(const Check& check);
  Verdict verdictOn(const Check& check, const Tallies& tallies);

  int computeCapability_;
  Measure measure_;
  std::map<std::string, Tallies> measured_;
};

}  // namespace crl::checks
