#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/analysis_options.h"
#include "model/lint_result.h"
#include "project/scanning/exclusions.h"
#include "project/setup/toolchain.h"
#include "project/setup/unit.h"

namespace crl {

/// Which files a run parses, and whose kernels it reports.
struct Plan {
  std::vector<Unit> units;
  /// Headers and fragments that seem to be included. One that no unit turns out to read, because
  /// of an `#if`, is parsed on its own afterwards.
  std::vector<Unit> reserves;
  std::set<std::string> requested;    ///< The files among the user's paths.
  std::set<std::string> named;        ///< Those that were not just found in a directory.
  std::set<std::string> included;     ///< Those that they may include.
  std::set<std::string> kernelFiles;  ///< Those in the reach of a unit that define kernels.
  Exclusions exclusions;
  Toolchain toolchain;  ///< Knows the dialect of each unit.
  /// The request's, with the facts of the project files in the folders that the units reach.
  AnalysisOptions analysis;
  /// What the result is to say of the files that were left out or read. It has no reports.
  LintResult survey;
};

/// Those of `candidates` that no other one reaches. Of files that include each other, the first.
std::vector<Unit> takeOutermost(std::vector<Unit>& candidates);

}  // namespace crl
