#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "model/lint_result.h"

namespace crl {

// What stands for the rule of a gap.
inline constexpr llvm::StringLiteral kNotAnalysed = "not-analysed";
inline constexpr llvm::StringLiteral kUndecided = "undecided";
inline constexpr llvm::StringLiteral kStatedFact = "stated-fact";

/// What keeps a run from vouching for some code, other than a race.
struct Gap {
  llvm::StringRef rule = kNotAnalysed;
  /// An error gives status 2, and a warning status 1, unless a comment or a baseline accepts it.
  Level level = Level::Note;
  Location location;
  std::string kernel;  ///< Empty when the gap is in a file, or in the whole run.
  std::string message;
  std::vector<Note> causes;
  std::string sharedRemedy;      ///< One that the gap of a missing header gives too.
  bool isMissingHeader = false;  ///< Its causes are the errors that follow from it.

  bool isError() const { return level == Level::Error; }
};

/// Those of kernels and files in source order, and then each missing header once.
std::vector<Gap> gapsIn(const LintResult& result);

/// Whether some of the kernel's code went unchecked, so that the run fails.
bool isUnchecked(const KernelReport& kernel);

/// One for each undecided store. A kernel that is unchecked has its own gap instead.
std::vector<Gap> undecidedStoresOf(const KernelReport& kernel);

/// If kernels may have been left out, and none is left. It stands at `path`.
std::optional<Gap> gapOfEmptyRun(const LintResult& result, const std::string& path);

}  // namespace crl
