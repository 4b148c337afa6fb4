#include "lsp/verdicts.h"

#include <llvm/ADT/STLExtras.h>

#include "project/workers/archive.h"
#include "rules/stream-race.h"

namespace crl {
namespace {

Finding findingOf(const Gap& gap) {
  Finding finding{.rule = gap.rule.str(),
                  .level = gap.level,
                  .kernel = gap.kernel,
                  .location = gap.location,
                  .message = withRemedy(gap.message, gap.sharedRemedy),
                  .notes = gap.causes};
  if (gap.causes.empty() || !gap.kernel.empty() || gap.isMissingHeader) return finding;
  const Note& cause = gap.causes.front();
  finding.message += ": " + cause.message;
  if (gap.location.line == 0 && cause.location.file == gap.location.file)
    finding.location = cause.location;
  return finding;
}

/// `move` leaves such a location in place of one whose lines have changed.
bool isGone(const Location& location) { return location.file.empty(); }

void dropKernels(Verdicts& verdicts, const std::set<std::string>& names) {
  std::erase_if(verdicts.kernels, [&](const KernelReport& k) { return names.contains(k.name); });
  std::erase_if(verdicts.findings, [&](const Finding& f) { return names.contains(f.kernel); });
}

}  // namespace

Verdicts verdictsOf(LintOutcome outcome) {
  Verdicts verdicts{std::move(outcome.findings), std::move(outcome.result.kernels)};
  for (Finding& finding : verdicts.findings) finding.notes = notesOf(finding);
  for (const Gap& gap : outcome.gaps) verdicts.findings.push_back(findingOf(gap));
  return verdicts;
}

Verdicts failedVerdicts(const std::string& path, const std::string& cause) {
  return {{findingOf({.level = Level::Error,
                      .location = {path},
                      .message = "this file was not checked: " + cause})}};
}

void move(Verdicts& verdicts, const std::string& path, const LineChange& change) {
  archive::forEach<Location>(verdicts, [&](Location& location) {
    if (location.file == path && !change.move(location)) location = {};
  });
  const auto hasGone = [](const auto& item) { return isGone(item.location); };
  std::erase_if(verdicts.findings, hasGone);
  for (Finding& finding : verdicts.findings) {
    std::erase_if(finding.notes, hasGone);
    if (finding.fix &&
        llvm::any_of(finding.fix->edits, [](const Edit& e) { return isGone(e.range); }))
      finding.fix.reset();
  }
  for (KernelReport& kernel : verdicts.kernels) std::erase_if(kernel.stores, hasGone);
}

void widen(Focus& focus, const Verdicts& known) {
  for (const KernelReport& kernel : known.kernels) {
    if (llvm::any_of(kernel.stores,
                     [&](const StoreReport& s) { return focus.covers("", s.location); }))
      focus.names.insert(kernel.name);
  }
}

void addDifferences(const Verdicts& quick, const Verdicts& full, Doubts& doubts) {
  const auto keysOf = [](const Verdicts& verdicts) {
    Doubts keys;
    for (const Finding& finding : verdicts.findings) keys.emplace(finding.kernel, finding.message);
    return keys;
  };
  std::ranges::set_symmetric_difference(keysOf(quick), keysOf(full),
                                        std::inserter(doubts, doubts.end()));
}

Verdicts complete(Verdicts focused, Verdicts earlier, const Doubts& doubts) {
  const auto isLeftToFullCheck = [&](const Finding& finding) {
    return finding.rule == kStreamRace || doubts.contains({finding.kernel, finding.message});
  };
  const auto kept =
      llvm::to_vector<0>(llvm::make_filter_range(earlier.findings, isLeftToFullCheck));
  std::erase_if(focused.findings, isLeftToFullCheck);
  std::erase_if(earlier.findings, isLeftToFullCheck);

  // A launch in a unit that the focus left out says more than none does.
  std::set<std::string> weaker;
  std::set<std::string> outdated{""};  // Also what concerns a whole file.
  for (const KernelReport& known : earlier.kernels) {
    if (isGone(known.location)) outdated.insert(known.name);
  }
  for (const KernelReport& kernel : focused.kernels) {
    const bool isWeaker =
        kernel.status == KernelStatus::Analysed && !outdated.contains(kernel.name) &&
        llvm::any_of(earlier.kernels, [&](const KernelReport& known) {
          return known.location == kernel.location && known.evidence > kernel.evidence;
        });
    (isWeaker ? weaker : outdated).insert(kernel.name);
  }
  dropKernels(focused, weaker);
  dropKernels(earlier, outdated);
  llvm::append_range(focused.kernels, earlier.kernels);
  llvm::append_range(focused.findings, earlier.findings);
  llvm::append_range(focused.findings, kept);
  return focused;
}

}  // namespace crl
