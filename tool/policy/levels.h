#pragma once

#include "policy/outcome.h"
#include "policy/project_files.h"

// The steps that follow the settings of the folder that each finding stands in.

namespace crl {

llvm::Error dropRulesThatAreOff(RunOutcome& outcome, ProjectFiles& files);

/// Adds a gap for each undecided store that is to fail the run.
llvm::Error addUndecidedStores(RunOutcome& outcome, ProjectFiles& files);

/// Comes after the baseline, which goes by the levels of the analysis.
void applyRuleLevels(RunOutcome& outcome, ProjectFiles& files);

/// Whether a finding, or an undecided store, gives status 1.
bool hasFailure(const RunOutcome& outcome, ProjectFiles& files);

}  // namespace crl
