#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <vector>

#include "files/source_text.h"
#include "policy/outcome.h"

namespace crl {

/// The suppression comments of one file, read as clang-tidy reads them.
class Suppressions {
 public:
  /// Keeps references into `source`.
  explicit Suppressions(const SourceText& source);

  bool hides(llvm::StringRef checkName, std::size_t offset) const;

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

/// The check that reports a kernel that was not analysed.
inline constexpr llvm::StringLiteral kNotAnalysedCheck = "cuda-race-not-analysed";

/// Drops the findings and kernel gaps that a comment suppresses. An unmatched block comment in a
/// file that has any is an error.
llvm::Error applySuppressions(RunOutcome& outcome, SourceTexts& sources);

}  // namespace crl
