#include "cli/run.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "cli/checker.h"
#include "cli/language_server.h"
#include "cli/outputs.h"
#include "files/paths.h"
#include "files/text_file.h"
#include "policy/apply_fixes.h"
#include "policy/levels.h"
#include "project/export_commands.h"
#include "project/lint_project.h"
#include "version.h"

namespace crl {
namespace {

using llvm::Error;
using llvm::Expected;

Expected<ExitStatus> print(llvm::StringRef text) {
  if (Error error = replaceFile("-", text)) return error;
  return ExitStatus::Clean;
}

/// One run over the user's files: lint, fix, update the baseline, report.
class LintRun {
 public:
  LintRun(const Options& options, Checker& checker) : options_(options), checker_(checker) {}

  Expected<ExitStatus> run() {
    if (Error error = checkOutputs(options_, checker_.files.general())) return error;
    if (Error error = readOldBaseline()) return error;
    const llvm::sys::TimePoint<> start = std::chrono::system_clock::now();
    if (Error error = lint()) return error;
    for (const Settings* settings : checker_.files.all()) warnOfUnknownKernels(*settings);
    if (options_.fix) {
      if (Error error = fix(start)) return error;
    }
    if (!options_.newBaseline.empty()) {
      if (Error error = writeBaseline()) return error;
    }
    applyRuleLevels(outcome_, checker_.files);
    if (Error error = writeOutputs(options_, outcome_, checker_.sources)) return error;
    tellOfDisagreements();
    return status();
  }

 private:
  /// A file that is to be replaced has to be a baseline too, so that a slip destroys nothing.
  Error readOldBaseline() {
    std::uint64_t size = 0;
    if (llvm::sys::fs::file_size(options_.newBaseline, size) || size == 0) return Error::success();
    return assign(oldBaseline_, Baseline::read(options_.newBaseline));
  }

  Error lint() {
    if (Error error = assign(outcome_, checker_.lint())) return error;
    return checker_.hideKnown(outcome_);
  }

  /// Only a run over the whole project can tell that a kernel's name is misspelt.
  void warnOfUnknownKernels(const Settings& settings) const {
    const llvm::StringRef folder = llvm::sys::path::parent_path(settings.file);
    const auto holdsIt = [&](const std::string& path) { return isWithin(folder, realPath(path)); };
    if (options_.request.shard.count > 1 || llvm::none_of(options_.request.paths, holdsIt)) return;
    for (const std::string& name : llvm::make_first_range(settings.stated.kernels)) {
      const auto named = [&](const KernelReport& kernel) { return kernel.name == name; };
      if (llvm::none_of(outcome_.result.kernels, named))
        tell("warning: " + displayPath(settings.file) + ": no kernel is named '" + name + "'");
    }
  }

  Error fix(llvm::sys::TimePoint<> start) {
    Expected<FixTally> tally =
        applyFixes(outcome_.findings, {outcome_.result.hashes, start}, options_.unsafeFixes);
    if (!tally) return tally.takeError();
    if (tally->fixes == 0) return Error::success();
    if (!options_.quiet) {
      tell("fixed " + countOf(tally->fixes, "store") + " in " + countOf(tally->files, "file"));
    }
    return lint();
  }

  Error writeBaseline() {
    Baseline baseline = Baseline::of(outcome_, options_.newBaseline, checker_.sources);
    if (oldBaseline_) baseline.keepUnchecked(*oldBaseline_, outcome_.result, checker_.files);
    baseline.hideKnown(outcome_, checker_.sources, checker_.files);
    return baseline.write();
  }

  void tellOfDisagreements() {
    for (const KernelReport& kernel : outcome_.result.kernels) {
      for (const auto& [place, message] : kernel.disagreements) {
        tell("audit: " + place.file + ":" + std::to_string(place.line) + ": " + message);
        hasDisagreements_ = true;
      }
    }
  }

  ExitStatus status() const {
    if (std::ranges::any_of(outcome_.gaps, &Gap::isError) || hasDisagreements_)
      return ExitStatus::Trouble;
    return hasFailure(outcome_, checker_.files) ? ExitStatus::Findings : ExitStatus::Clean;
  }

  const Options& options_;
  Checker& checker_;
  std::optional<Baseline> oldBaseline_;
  LintOutcome outcome_;
  bool hasDisagreements_ = false;
};

Expected<ExitStatus> dumpModels(const LintRequest& request) {
  Expected<LintResult> result = lintProject(request);
  if (!result) return result.takeError();
  std::vector<std::string> models;
  for (const KernelReport& kernel : result->kernels) llvm::append_range(models, kernel.models);
  if (Error error = replaceFile("-", llvm::join(models, "\n"))) return error;
  ExitStatus status = ExitStatus::Clean;
  for (const Gap& gap : gapsIn(*result)) {
    if (!gap.isError()) continue;
    tell(gap.location.file + ": " + gap.message);
    status = ExitStatus::Trouble;
  }
  return status;
}

Expected<ExitStatus> exportDatabase(const Options& options, const LintRequest& request) {
  Expected<std::size_t> count = exportCompileCommands(request, options.exportDirectory);
  if (!count) return count.takeError();
  if (!options.quiet) {
    tell("wrote " + countOf(*count, "command") + " to " + options.exportDirectory +
         "/compile_commands.json");
  }
  return ExitStatus::Clean;
}

}  // namespace

Expected<ExitStatus> run(Options options) {
  if (options.help) return print(helpText());
  if (options.version) return print("cuda-race-lint " + std::string(kVersion) + "\n");
  if (!options.explain.empty()) return print(options.explain);
  if (options.servesEditor) return runLanguageServer(std::move(options));

  const bool exports = !options.exportDirectory.empty();
  if (options.request.paths.empty()) {
    if (!exports && options.settings.buildDir.empty()) {
      return llvm::createStringError("name a file or a folder to lint, such as '.'; see --help");
    }
    options.request.paths = {"."};
  }
  Expected<std::unique_ptr<Checker>> checker = Checker::open(options);
  if (!checker) return checker.takeError();
  const LintRequest& request = (*checker)->request;
  if (options.dumpsModels) return dumpModels(request);
  return exports ? exportDatabase(options, request) : LintRun(options, **checker).run();
}

}  // namespace crl
