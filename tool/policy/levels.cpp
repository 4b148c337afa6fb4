#include "policy/levels.h"

#include <llvm/ADT/STLExtras.h>
#include "model/merge_findings.h"

namespace crl {
namespace {

/// `dropRulesThatAreOff` has read them.
const Settings& settingsOf(const Finding& finding, ProjectFiles& files) {
  return llvm::cantFail(files.around(finding.location.file));
}

RuleLevels levelsOf(const Finding& finding, ProjectFiles& files) {
  return levelsAt(settingsOf(finding, files), finding.location.file, finding.kernel);
}

}  // namespace

llvm::Error dropRulesThatAreOff(LintOutcome& outcome, ProjectFiles& files) {
  for (const Finding& finding : outcome.findings) {
    if (llvm::Error error = files.around(finding.location.file).takeError()) return error;
  }
  outcome.hiddenByRules += std::erase_if(outcome.findings, [&](const Finding& finding) {
    return isOff(levelsOf(finding, files), finding.rule);
  });
  return llvm::Error::success();
}

llvm::Error addUndecidedStores(LintOutcome& outcome, ProjectFiles& files) {
  std::vector<Gap> stores;
  for (const KernelReport& kernel : outcome.result.kernels) {
    for (Gap& gap : undecidedStoresOf(kernel)) {
      llvm::Expected<const Settings&> settings = files.around(gap.location.file);
      if (!settings) return settings.takeError();
      if (settings->failOn && settings->failOn->undecided) stores.push_back(std::move(gap));
    }
  }
  std::ranges::stable_sort(stores, {}, &Gap::location);
  outcome.gaps.insert(outcome.gaps.begin(), stores.begin(), stores.end());
  return llvm::Error::success();
}

void applyRuleLevels(LintOutcome& outcome, ProjectFiles& files) {
  for (Finding& finding : outcome.findings)
    finding.level = levelUnder(levelsOf(finding, files), finding);
  mergeByCause(outcome.findings);
}

bool hasFailure(const LintOutcome& outcome, ProjectFiles& files) {
  return llvm::any_of(outcome.gaps, [](const Gap& gap) { return gap.level == Level::Warning; }) ||
         llvm::any_of(outcome.findings, [&](const Finding& finding) {
           const std::optional<Level> lowest =
               settingsOf(finding, files).failOn.value_or(FailOn()).level;
           return lowest && finding.level >= *lowest;
         });
}

}  // namespace crl
