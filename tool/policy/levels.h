#pragma once

#include "policy/outcome.h"
#include "policy/project_files.h"

// The steps that follow the settings of the folder that each finding stands in.

namespace crl {

llvm::Error dropRulesThatAreOff(LintOutcome& outcome, ProjectFiles& files);

/// Adds a gap for each undecided store that is to fail the run.
llvm::Error addUndecidedStores(LintOutcome& outcome, ProjectFiles& files);

/// Comes after the baseline, which goes by the levels of the analysis.
void applyRuleLevels(LintOutcome& outcome, ProjectFiles& files);

/// Whether a finding, or an undecided store, gives status 1.
bool hasFailure(const LintOutcome& outcome, ProjectFiles& files);

}  // namespace crl
