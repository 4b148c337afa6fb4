#include "program/catalogue.h"

#include <stdexcept>

namespace crl::checks {

const std::vector<RuleCheck>& catalogue() {
  static const std::vector<RuleCheck> all = [] {
    std::vector<RuleCheck> entries;
    const auto add = [&](const char* rule, const std::vector<Check>& checks) {
      for (const Check& check : checks) entries.push_back({rule, check});
    };
    add("benign-same-value", benignSameValueChecks());
    add("word-width-safe", wordWidthSafeChecks());
    add("sub-word-hazard", subWordHazardChecks());
    add("sub-word-hazard", subWordHazardDebugChecks());
    add("needs-atomic", needsAtomicChecks());
    add("missing-sync", missingSyncChecks());
    add("missing-sync", missingSyncHandoffChecks());
    add("missing-sync", missingSyncPipelineChecks());
    add("divergent-barrier", divergentBarrierChecks());
    add("stream-race", streamRaceChecks());
    add("tested", arithmeticChecks());
    return entries;
  }();
  return all;
}

const RuleCheck& findCheck(const std::string& name) {
  for (const RuleCheck& entry : catalogue()) {
    if (entry.check.name == name) return entry;
  }
  throw std::out_of_range("no check is named '" + name + "'");
}

}  // namespace crl::checks
