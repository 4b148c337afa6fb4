#pragma once

#include <memory>

#include "cli/options.h"
#include "policy/baseline.h"

namespace crl {

/// Lints the paths of the options under their project files. It prints and writes nothing.
class Checker {
 public:
  /// Reads the project file of the paths, and its baseline. `options` must outlive the result.
  static llvm::Expected<std::unique_ptr<Checker>> open(const Options& options);

  /// Lints, and applies the rules that are off and the comments.
  llvm::Expected<LintOutcome> lint();
  /// Applies the baselines of all project files that `lint` has met.
  llvm::Error hideKnown(LintOutcome& outcome);

  LintRequest request;  ///< With all that the project files add.
  ProjectFiles files;
  SourceTexts sources;  ///< As of the last `lint`.

 private:
  Checker(const Options& options, ProjectFiles projectFiles);
  llvm::Error readBaselines();

  const Options& options_;
  std::map<std::string, Baseline> baselines_;  ///< By real path.
};

/// All steps of a `Checker`, and then the user's levels.
llvm::Expected<LintOutcome> checkProject(const Options& options);

}  // namespace crl
