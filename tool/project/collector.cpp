#include "project/collector.h"

#include <llvm/ADT/STLExtras.h>

#include "engine/lost_launch.h"
#include "files/paths.h"

namespace crl {
namespace {

KernelReport skippedReport(const UnseenKernel& kernel) {
  KernelReport report;
  report.name = kernel.name;
  report.location = kernel.location;
  report.status = KernelStatus::Skipped;
  report.loss = Loss::ParseError;
  report.reason = withRemedy(kernel.cause, kernel.remedy);
  return report;
}

/// Those that the build gives, with the directories and stand-ins that were found for it.
std::vector<std::string> flagsOf(const Unit& unit) {
  std::vector<std::string> words = includeFlags(unit.flags);
  llvm::append_range(words, unit.flags.macros);
  llvm::append_range(words, unit.flags.language);
  for (const std::string& header : unit.flags.forcedIncludes)
    llvm::append_values(words, "-include", header);
  if (!unit.flags.standard.empty()) words.push_back("-std=" + unit.flags.standard);
  for (const Architecture each : unit.flags.architectures) words.push_back("-arch=" + nameOf(each));
  return words;
}

}  // namespace

void Collector::add(const Unit& unit, UnitOutcome outcome) {
  FileReport& file = fileReport(unit.path);
  if (outcome.isProse && !plan_.named.contains(unit.path))
    outcome.file.status = FileStatus::Recovered;
  file.status = std::max(file.status, outcome.file.status);
  llvm::append_range(file.problems, outcome.file.problems);
  file.database = unit.database;
  file.flags.push_back(flagsOf(unit));
  for (std::string& name : outcome.file.architectures) {
    if (!llvm::is_contained(file.architectures, name))
      file.architectures.push_back(std::move(name));
  }
  for (KernelReport& kernel : outcome.kernels) {
    if (isWanted(kernel.location.file, unit) || trimToRequested(kernel)) {
      if (kernel.evidence != KernelReport::Evidence::Launched &&
          llvm::is_contained(outcome.withLostLaunches, kernel.location)) {
        withoutTheirLaunches_.push_back(kernel);
      }
      kernels_.push_back(std::move(kernel));
    }
  }
  for (UnseenKernel& kernel : outcome.unseen) {
    if (!isWanted(kernel.location.file, unit)) continue;
    unseen_.try_emplace({kernel.location, kernel.isInactive}, unit.path, std::move(kernel));
  }
}

LintResult Collector::finish() {
  LintResult result = plan_.survey;
  result.kernels = mergeKernelReports(std::move(kernels_));
  keepDoubtsOfLostLaunches(result.kernels);
  std::multimap<std::string, const KernelReport*> byFile;
  for (const KernelReport& report : result.kernels) byFile.emplace(report.location.file, &report);
  std::vector<KernelReport> lost;
  for (const auto& [unitPath, kernel] : llvm::make_second_range(unseen_)) {
    const auto isIt = [&](const auto& entry) { return covers(*entry.second, kernel); };
    if (llvm::any_of(llvm::make_range(byFile.equal_range(kernel.location.file)), isIt)) continue;
    if (kernel.isInactive) {
      fileReport(unitPath).problems.push_back(
          {kernel.location, "the kernel '" + kernel.name + "' is not compiled: " + kernel.cause,
           kernel.remedy});
    } else {
      lost.push_back(skippedReport(kernel));
    }
  }
  if (!lost.empty()) {
    llvm::append_range(lost, result.kernels);
    result.kernels = mergeKernelReports(std::move(lost));
  }
  for (FileReport& file : llvm::make_second_range(files_)) {
    std::set<Problem> listed;
    std::erase_if(file.problems, [&](const Problem& p) { return !listed.insert(p).second; });
    if (!file.problems.empty()) file.status = std::max(file.status, FileStatus::Recovered);
    result.files.push_back(std::move(file));
  }
  return result;
}

/// The launches in other units must not narrow the verdicts either.
void Collector::keepDoubtsOfLostLaunches(std::vector<KernelReport>& kernels) {
  std::vector<KernelReport> doubts;
  for (const KernelReport& open : withoutTheirLaunches_) {
    for (const KernelReport& known : kernels) {
      if (known.location == open.location && known.name == open.name &&
          known.evidence > open.evidence)
        doubts.push_back(doubtsFrom(open, known));
    }
  }
  if (doubts.empty()) return;
  llvm::append_range(doubts, kernels);
  kernels = mergeKernelReports(std::move(doubts));
}

FileReport& Collector::fileReport(const std::string& path) {
  FileReport& file = files_[path];
  file.path = path;
  return file;
}

/// A file of the user's brings along the headers that it includes, unless they are a third party's.
bool Collector::isWanted(const std::string& file, const Unit& unit) const {
  const auto holdsIt = [&](const std::string& directory) { return isWithin(file, directory); };
  return plan_.requested.contains(file) ||
         ((plan_.requested.contains(unit.path) || plan_.included.contains(file)) &&
          !plan_.exclusions.matchesGlob(file) && !plan_.exclusions.isIgnored(file) &&
          llvm::none_of(unit.flags.thirdPartyDirs, holdsIt));
}

/// Of another kernel, keeps what it does in the user's files. False if that is nothing.
bool Collector::trimToRequested(KernelReport& kernel) const {
  const auto isOutside = [&](const auto& item) {
    return !plan_.requested.contains(item.location.file);
  };
  std::erase_if(kernel.stores, isOutside);
  std::erase_if(kernel.findings, isOutside);
  return !kernel.stores.empty() || !kernel.findings.empty();
}

}  // namespace crl
