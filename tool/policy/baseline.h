#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <string>

#include "policy/identity.h"
#include "policy/project_files.h"

namespace crl {

/// Findings, undecided stores and code beyond analysis that a project has accepted for now.
/// Its paths are relative to its own file.
class Baseline {
 public:
  static llvm::Expected<Baseline> read(const std::string& path);

  /// A baseline for `path` that hides all of `outcome`.
  static Baseline of(const LintOutcome& outcome, const std::string& path, SourceTexts& sources);

  /// Takes over what `older` holds for the code and the rules that this run did not check.
  void keepUnchecked(const Baseline& older, const LintResult& result, ProjectFiles& files);

  llvm::Error write() const;

  /// Removes each known occurrence and gap, as many times as it is known, and each finding that has
  /// no occurrence left. Counts the entries that the run shows to be stale.
  void hideKnown(LintOutcome& outcome, SourceTexts& sources, ProjectFiles& files) const;

 private:
  /// An entry hides up to its level. It has one of its own only for what the analysis lowered.
  using Entry = std::pair<Identity, Level>;

  explicit Baseline(const std::string& path);

  std::string path_;
  std::string root_;
  std::map<Entry, unsigned> counts_;
};

}  // namespace crl
