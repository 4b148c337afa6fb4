#include "policy/outcome.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <tuple>

namespace crl {
namespace {

Gap gapIn(const FileReport& file) {
  const bool total = file.status == FileStatus::Failed;
  Gap gap{{.file = file.path},
          "",
          total,
          total ? "this file was not analysed" : "parts of this file could not be parsed",
          {}};
  for (const Problem& problem : file.problems) {
    gap.causes.push_back({problem.location.file.empty() ? gap.location : problem.location,
                          withRemedy(problem.cause, problem.remedy)});
  }
  return gap;
}

Gap gapIn(const KernelReport& kernel) {
  const bool total = kernel.status == KernelStatus::Skipped;
  return {kernel.location,
          kernel.name,
          total,
          "kernel '" + kernel.name + (total ? "' was not analysed" : "' was analysed in part") +
              (kernel.reason.empty() ? "" : ": " + kernel.reason),
          {}};
}

}  // namespace

RunOutcome outcomeOf(LintResult result) {
  RunOutcome outcome;
  for (const FileReport& file : result.files) {
    if (file.status != FileStatus::Ok) outcome.gaps.push_back(gapIn(file));
  }
  for (KernelReport& kernel : result.kernels) {
    if (kernel.status != KernelStatus::Analysed) outcome.gaps.push_back(gapIn(kernel));
    std::ranges::move(kernel.findings, std::back_inserter(outcome.findings));
    kernel.findings.clear();
  }
  std::ranges::stable_sort(outcome.gaps, {}, &Gap::location);
  std::ranges::stable_sort(outcome.findings, {}, [](const Finding& finding) {
    return std::tie(finding.location, finding.via, finding.kernel);
  });
  outcome.result = std::move(result);
  return outcome;
}

std::vector<Note> notesOf(const Finding& finding) {
  std::vector<Note> notes = finding.notes;
  for (const Location& call : llvm::reverse(finding.via)) {
    const bool outermost = &call == &finding.via.front();
    notes.push_back({call, outermost
                               ? "reached through this call in kernel '" + finding.kernel + "'"
                               : "reached through this call"});
  }
  return notes;
}

}  // namespace crl
