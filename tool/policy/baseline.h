#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <string>

#include "policy/identity.h"
#include "policy/rule_levels.h"

namespace crl {

/// Findings, and files and kernels beyond analysis, that a project has accepted for now.
/// Its paths are relative to its own file.
class Baseline {
 public:
  static llvm::Expected<Baseline> read(const std::string& path);

  /// A baseline for `path` that hides all of `outcome`.
  static Baseline of(const RunOutcome& outcome, const std::string& path, SourceTexts& sources);

  /// Takes over what `older` holds for the files and rules that this run did not check, unless
  /// the file is gone.
  void keepUnvisited(const Baseline& older, const RunOutcome& outcome, const RuleLevels& levels);

  llvm::Error write() const;

  /// Removes each known finding and gap, as many times as it is known.
  void hideKnown(RunOutcome& outcome, SourceTexts& sources) const;

 private:
  explicit Baseline(const std::string& path);

  std::string path_;
  std::string root_;
  std::map<Identity, unsigned> counts_;
};

}  // namespace crl
