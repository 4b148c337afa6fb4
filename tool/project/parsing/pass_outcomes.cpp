#include "project/parsing/pass_outcomes.h"

#include <llvm/ADT/STLExtras.h>

#include "model/partial_report.h"
#include "project/recovery/partial_kernels.h"
#include "rules/stream-race.h"

namespace crl {
namespace {

/// One kernel's report from each pass that has one.
using Versions = std::vector<std::pair<const PassOutcome*, KernelReport>>;

bool has(const KernelReport& report, const Finding& finding) {
  return llvm::any_of(report.findings, [&](const Finding& other) {
    return other.location == finding.location && other.via == finding.via &&
           other.rule == finding.rule;
  });
}

KernelReport merge(const Versions& versions, llvm::ArrayRef<Architecture> architectures) {
  auto reports = llvm::to_vector<0>(llvm::make_second_range(versions));
  if (!llvm::all_of(reports, isEmptied)) llvm::erase_if(reports, isEmptied);
  // These are different programs, so none replaces another.
  const auto most = std::ranges::max(reports, {}, &KernelReport::evidence).evidence;
  for (KernelReport& report : reports) report.evidence = most;
  KernelReport merged = mergeKernelReports({reports.begin(), reports.end()}).front();
  for (Finding& finding : merged.findings) {
    std::vector<Architecture> affected;
    llvm::copy_if(architectures, std::back_inserter(affected), [&](Architecture architecture) {
      return llvm::any_of(versions, [&](const auto& version) {
        const auto& [pass, report] = version;
        ArchitectureTests tests = pass->differences->ofKernelAt(report.location);
        if (finding.rule == kStreamRace) tests.add(pass->differences->ofStreams());
        return !tests.tellApart(pass->architecture, architecture) && has(report, finding);
      });
    });
    if (affected.size() == architectures.size()) continue;
    // The remedy stays last.
    finding.notes.insert(finding.notes.end() - std::min<std::size_t>(1, finding.notes.size()),
                         {finding.location, "this is in the code for " +
                                                describe(affected, architectures) + " only"});
  }
  return merged;
}

}  // namespace

UnitOutcome mergePasses(std::vector<PassOutcome> passes,
                        llvm::ArrayRef<Architecture> architectures) {
  assert(!passes.empty());
  std::map<std::pair<Location, std::string>, Versions> kernels;
  for (PassOutcome& pass : passes) {
    for (KernelReport& report : std::exchange(pass.outcome.kernels, {}))
      kernels[{report.location, report.name}].emplace_back(&pass, std::move(report));
  }
  UnitOutcome all = std::move(passes.front().outcome);
  for (const auto& [architecture, outcome, differences] : llvm::drop_begin(passes)) {
    all.file.status = std::max(all.file.status, outcome.file.status);
    llvm::append_range(all.file.problems, outcome.file.problems);
    llvm::append_range(all.unseen, outcome.unseen);
    llvm::append_range(all.filesRead, outcome.filesRead);
    llvm::append_range(all.withLostLaunches, outcome.withLostLaunches);
  }
  for (const PassOutcome& pass : passes)
    all.file.architectures.push_back(nameOf(pass.architecture));
  for (const Versions& versions : llvm::make_second_range(kernels)) {
    KernelReport& report = all.kernels.emplace_back(merge(versions, architectures));
    for (const UnseenKernel& lost : all.unseen) {
      if (passes.size() > 1 && !lost.isInactive && covers(report, lost))
        markUnseenCode(report, withRemedy(lost.cause, lost.remedy), Loss::ParseError);
    }
  }
  return all;
}

}  // namespace crl
