#include "report/summary.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace crl {
namespace {

using Parts = std::vector<std::string>;

/// Of a longer list the JSON report has the rest.
constexpr std::size_t kNamesShown = 4;

void add(Parts& parts, std::size_t count, const std::string& what) {
  if (count != 0) parts.push_back(std::to_string(count) + " " + what);
}

std::string someOf(llvm::ArrayRef<std::string> names) {
  const std::string shown = llvm::join(names.take_front(kNamesShown), ", ");
  return names.size() <= kNamesShown
             ? shown
             : shown + " and " + std::to_string(names.size() - kNamesShown) + " more";
}

SummaryLine flagsLine(const Report& report) {
  std::set<std::string> databases;
  std::set<std::pair<int, std::string>> architectures;
  std::size_t without = 0;
  for (const FileReport& file : report.outcome.result.files) {
    file.database.empty() ? void(++without) : void(databases.insert(file.database));
    for (const std::string& name : file.architectures) {
      int number = 0;
      llvm::StringRef(name).split('_').second.consumeInteger(10, number);
      architectures.emplace(number, name);
    }
  }
  Parts sources;
  for (const std::string& path :
       llvm::concat<const std::string>(databases, report.outcome.flagSources))
    sources.push_back(path.empty() ? "the command line" : report.pathOf({.file = path}));
  Parts clauses;
  if (!sources.empty()) clauses.push_back("from " + someOf(sources));
  if (without != 0)
    clauses.push_back("no compile_commands.json" +
                      (databases.empty() ? "" : " for " + countOf(without, "file")));
  if (!architectures.empty())
    clauses.push_back("architectures read: " +
                      llvm::join(llvm::make_second_range(architectures), ", "));
  return {"Flags", clauses.empty() ? Parts() : Parts{llvm::join(clauses, "; ")}};
}

SummaryLine omissionsLine(const Report& report) {
  const LintResult& result = report.outcome.result;
  Parts clauses;
  if (!result.ignored.empty())
    clauses.push_back(countOf(result.ignored.size(), "CUDA file") + " that git ignores");
  if (!result.excluded.empty()) clauses.push_back(countOf(result.excluded.size(), "excluded path"));
  if (!result.switches.empty())
    clauses.push_back("device code for other values of " + someOf(result.switches));
  return {"Left out", clauses};
}

SummaryLine baselineLine(std::size_t stale) {
  if (stale == 0) return {};
  return {"Baseline",
          {stale == 1
               ? "1 entry no longer matches; --write-baseline drops it"
               : std::to_string(stale) + " entries no longer match; --write-baseline drops them"}};
}

SummaryLine kernelTally(const LintResult& result) {
  std::map<KernelStatus, std::size_t> kernels;
  for (const KernelReport& kernel : result.kernels) ++kernels[kernel.status];
  Parts parts;
  add(parts, kernels[KernelStatus::Analysed], "analysed");
  add(parts, kernels[KernelStatus::Partial], "analysed in part");
  add(parts, kernels[KernelStatus::Skipped], "not analysed");
  const auto failed = std::ranges::count(result.files, FileStatus::Failed, &FileReport::status);
  if (failed != 0) parts.push_back(countOf(failed, "file") + " not analysed");
  return {countOf(result.kernels.size(), "kernel") + " in " + countOf(result.files.size(), "file"),
          parts};
}

SummaryLine storeTally(const LintResult& result) {
  std::map<StoreClass, std::size_t> classes;
  std::size_t total = 0;
  for (const KernelReport& kernel : result.kernels) {
    for (const StoreReport& store : kernel.stores) ++classes[store.storeClass];
    total += kernel.stores.size();
  }
  Parts parts;
  for (const auto& [storeClass, count] : classes) {
    if (storeClass != StoreClass::Undecided) add(parts, count, std::string(nameOf(storeClass)));
  }
  if (total != 0) parts.push_back(std::to_string(classes[StoreClass::Undecided]) + " undecided");
  return {countOf(total, "store"), parts};
}

SummaryLine findingTally(const LintOutcome& outcome) {
  Parts parts;
  for (const Level level : {Level::Error, Level::Warning, Level::Note}) {
    const auto count = std::ranges::count(outcome.findings, level, &Finding::level);
    if (count != 0) parts.push_back(countOf(count, std::string(nameOf(level))));
  }
  for (const bool isSafe : {true, false}) {
    add(parts,
        llvm::count_if(outcome.findings,
                       [&](const Finding& f) { return f.fix && f.fix->doubt.empty() == isSafe; }),
        isSafe ? "fixable with --fix" : "with a doubtful fix (--unsafe-fixes)");
  }
  add(parts, outcome.hiddenByComments, "hidden by comments");
  add(parts, outcome.hiddenByBaseline, "hidden by the baseline");
  add(parts, outcome.hiddenByRules, "of rules that are off");
  return {countOf(outcome.findings.size(), "finding"), parts};
}

}  // namespace

std::vector<SummaryLine> summaryOf(const Report& report) {
  const LintOutcome& outcome = report.outcome;
  std::vector lines{flagsLine(report), omissionsLine(report), baselineLine(outcome.staleEntries)};
  std::erase_if(lines, [](const SummaryLine& line) { return line.parts.empty(); });
  llvm::append_values(lines, kernelTally(outcome.result), storeTally(outcome.result),
                      findingTally(outcome));
  return lines;
}

}  // namespace crl
