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

/// Stands for the rule in the identity of a gap.
inline constexpr llvm::StringLiteral kNotAnalysed = "not-analysed";

Identity identityOf(const Finding& finding, const std::string& root, SourceTexts& sources);
Identity identityOf(const Gap& gap, const std::string& root);

/// Hashes identities. Equal ones are told apart by their order.
class Fingerprints {
 public:
  std::string next(const Identity& identity);

 private:
  std::map<Identity, unsigned> seen_;
};

}  // namespace crl
