#include "policy/outcome.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <tuple>
#include "model/finding_places.h"

namespace crl {
namespace {

/// A library of templates takes a dozen calls to reach its store, and they tell the reader nothing.
constexpr std::size_t kMostCallsWithinHelper = 4;

/// The line for the project file, with each item quoted as YAML needs it.
Note noteOf(const FactHint& hint, const Finding& finding) {
  const auto quoted = [](const std::string& text) {
    const bool isPlain =
        llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
    return isPlain ? text : '"' + text + '"';
  };
  return {finding.location, "if this holds, state it in .cuda-race-lint.yaml: kernels: {" +
                                quoted(finding.kernel) + ": {" + hint.key + ": [" +
                                quoted(hint.item) + "]}}"};
}

void complete(Finding& finding, const KernelReport& kernel) {
  if (finding.occurrences.empty())
    finding.occurrences.push_back({finding.rule, "", finding.location, finding.via});
  for (Occurrence& occurrence : finding.occurrences) {
    if (occurrence.kernel.empty()) occurrence.kernel = finding.kernel;
  }
  if (finding.hint) finding.notes.push_back(noteOf(*finding.hint, finding));
  if (finding.fix && finding.fix->doubt.empty() && kernel.loss == Loss::ParseError)
    finding.fix->doubt = "its kernel does not compile";
}

/// An edit of a statement changes it for each kernel and each build that has it.
void spreadDoubts(std::vector<Finding>& findings) {
  const auto statementOf = [](const Finding& finding) {
    return std::pair(finding.occurrences.front().location, finding.rule);
  };
  std::map<std::pair<Location, std::string>, std::string> doubts;
  for (const Finding& finding : findings) {
    const std::string doubt =
        finding.fix ? finding.fix->doubt : "it does not suit each use of the statement";
    if (!doubt.empty()) doubts.emplace(statementOf(finding), doubt);
  }
  for (Finding& finding : findings) {
    const auto doubt = doubts.find(statementOf(finding));
    if (finding.fix && finding.fix->doubt.empty() && doubt != doubts.end())
      finding.fix->doubt = doubt->second;
  }
}

}  // namespace

LintOutcome outcomeOf(LintResult result) {
  LintOutcome outcome{.gaps = gapsIn(result)};
  for (KernelReport& kernel : result.kernels) {
    for (Finding& finding : std::exchange(kernel.findings, {})) {
      complete(finding, kernel);
      outcome.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(outcome.findings, {}, [](const Finding& finding) {
    return std::tie(finding.location, finding.via, finding.kernel);
  });
  spreadDoubts(outcome.findings);
  outcome.result = std::move(result);
  return outcome;
}

std::vector<Note> notesOf(const Finding& finding) {
  std::vector<Note> notes = finding.notes;
  if (standsOnCall(finding)) notes.push_back({storeOf(finding), "the store is here"});
  llvm::ArrayRef<Location> calls = callsOf(finding);
  const auto above = calls.take_until([&](const Location& at) { return at == finding.location; });
  if (calls.size() - above.size() > kMostCallsWithinHelper) calls = above;
  for (const Location& call : llvm::reverse(calls)) {
    if (call == finding.location) continue;
    const bool outermost = &call == &finding.via.front();
    notes.push_back({call, outermost
                               ? "reached through this call in kernel '" + finding.kernel + "'"
                               : "reached through this call"});
  }
  return notes;
}

}  // namespace crl
