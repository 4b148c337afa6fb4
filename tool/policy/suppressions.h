#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <vector>

#include "files/source_text.h"
#include "policy/outcome.h"

namespace crl {

/// The suppression comments of one file, read as clang-tidy reads them. Only a name that starts
/// with `cuda-race-` counts: a comment without one was written for another tool.
class Suppressions {
 public:
  /// Keeps references into `source`.
  explicit Suppressions(const SourceText& source);

  bool hides(llvm::StringRef checkName, std::size_t offset) const;
  /// Whether a comment for all checks of any tool stands on that line, or above it.
  bool hasCatchAll(std::size_t offset) const;

  /// The offset of a comment that opens or closes a block and has no partner.
  std::optional<std::size_t> unmatched() const { return unmatched_; }

 private:
  struct Span {
    std::size_t begin;
    std::size_t end;
    llvm::StringRef checks;
  };

  std::vector<Span> spans_;
  std::optional<std::size_t> unmatched_;
};

/// Drops the findings and gaps that comments suppress. A comment counts where a finding is shown,
/// and for one occurrence where that stands. An unmatched block comment in a file that has any is
/// an error.
llvm::Error applySuppressions(LintOutcome& outcome, SourceTexts& sources);

}  // namespace crl
