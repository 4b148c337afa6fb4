#pragma once

#include <compare>
#include <string>
#include <vector>

#include "files/source_text.h"
#include "policy/outcome.h"

namespace crl {

/// What names a finding or a gap from run to run. It holds no line number, so that code may move.
/// Baselines and code-scanning services store it: what goes into it must not change.
struct Identity {
  std::string file;
  std::string kernel;
  std::string rule;
  std::string code;  ///< The statement, without white space.

  auto operator<=>(const Identity&) const = default;
};

Identity identityOf(const Occurrence& occurrence, const std::string& root, SourceTexts& sources);
Identity identityOf(const Gap& gap, const std::string& root, SourceTexts& sources);

/// Hashes of identities, of which equal ones are told apart by the order of their statements.
class Fingerprints {
 public:
  Fingerprints(const LintOutcome& outcome, const std::string& root, SourceTexts& sources);

  // Each takes a member of the outcome. A finding has that of its first occurrence.
  const std::string& of(const Finding& finding) const { return hashes_.at(&finding); }
  const std::string& of(const Gap& gap) const { return hashes_.at(&gap); }

 private:
  std::map<const void*, std::string> hashes_;
};

}  // namespace crl
