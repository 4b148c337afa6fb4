#include "cli/run.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "cli/outputs.h"
#include "files/paths.h"
#include "files/text_file.h"
#include "policy/apply_fixes.h"
#include "policy/baseline.h"
#include "policy/project_file.h"
#include "policy/suppressions.h"
#include "project/export_commands.h"
#include "project/lint_project.h"
#include "rules/rule.h"
#include "version.h"

namespace crl {
namespace {

using llvm::Error;
using llvm::Expected;

Expected<ExitStatus> print(llvm::StringRef text) {
  if (Error error = replaceFile("-", text)) return error;
  return ExitStatus::Clean;
}

/// Completes the options from the project file, and the request from both.
Error settle(Options& options) {
  if (!options.projectFile) {
    if (Error e = assign(options.projectFile, findProjectFile(options.request.paths))) return e;
  }
  Settings project;
  if (const std::string file = options.projectFile.value_or(""); !file.empty()) {
    if (Error error = assign(project, readProjectFile(file))) return error;
  }
  if (options.ignoreBaseline) project.baseline.clear();
  if (options.onlyRules) {
    for (const Rule& rule : allRules()) {
      if (!options.onlyRules->contains(rule.name)) {
        project.levels[rule.name] = std::nullopt;
      } else if (isOff(project.levels, rule.name)) {
        project.levels.erase(rule.name);
      }
    }
  }
  options.settings = overlay(std::move(project), options.settings);

  LintRequest& request = options.request;
  request.excludes = options.settings.excludes;
  request.compilerFlags = options.settings.compilerFlags;
  request.buildDir = options.settings.buildDir;
  request.analysis.stated = options.settings.stated;
  request.analysis.dumpsModels = options.dumpsModels;
  request.analysis.audits = options.audits;
  request.showProgress = !options.quiet && llvm::sys::Process::StandardErrIsDisplayed();
  return Error::success();
}

/// One run over the user's files: lint, fix, update the baseline, report.
class LintRun {
 public:
  explicit LintRun(const Options& options) : options_(options) {}

  Expected<ExitStatus> run() {
    if (Error error = checkOutputs(options_)) return error;
    if (Error error = readBaseline()) return error;
    const llvm::sys::TimePoint<> start = std::chrono::system_clock::now();
    if (Error error = lint()) return error;
    warnOfUnknownKernels();
    if (options_.fix) {
      if (Error error = fix(start)) return error;
    }
    if (writesBaseline()) {
      if (Error error = writeBaseline()) return error;
    }
    if (Error error = writeOutputs(options_, outcome_, sources_)) return error;
    tellOfDisagreements();
    return status();
  }

 private:
  bool writesBaseline() const { return !options_.newBaseline.empty(); }

  /// A file that is to be replaced has to be a baseline too, so that a slip destroys nothing.
  Error readBaseline() {
    const std::string& path = writesBaseline() ? options_.newBaseline : options_.settings.baseline;
    std::uint64_t size = 0;
    const bool isNew = writesBaseline() && (llvm::sys::fs::file_size(path, size) || size == 0);
    return path.empty() || isNew ? Error::success() : assign(baseline_, Baseline::read(path));
  }

  Error lint() {
    Expected<LintResult> result = lintProject(options_.request);
    if (!result) return result.takeError();
    sources_ = {};
    outcome_ = outcomeOf(std::move(*result));
    applyRuleLevels(options_.settings.levels, outcome_.findings);
    if (Error error = applySuppressions(outcome_, sources_)) return error;
    if (baseline_ && !writesBaseline()) baseline_->hideKnown(outcome_, sources_);
    return Error::success();
  }

  /// Only a run over the whole project can tell that a kernel's name is misspelt.
  void warnOfUnknownKernels() const {
    const std::string file = options_.projectFile.value_or("");
    const std::string folder = llvm::sys::path::parent_path(realPath(file)).str();
    const auto isFolder = [&](const std::string& path) { return realPath(path) == folder; };
    if (options_.request.shard.count > 1 || llvm::none_of(options_.request.paths, isFolder)) return;
    for (const std::string& name : llvm::make_first_range(options_.settings.stated.kernels)) {
      const auto named = [&](const KernelReport& kernel) { return kernel.name == name; };
      if (llvm::none_of(outcome_.result.kernels, named)) {
        tell(llvm::join_items("", "warning: ", file, ": no kernel is named '", name, "'"));
      }
    }
  }

  Error fix(llvm::sys::TimePoint<> start) {
    Expected<FixTally> tally = applyFixes(outcome_.findings, start);
    if (!tally) return tally.takeError();
    if (tally->fixes == 0) return Error::success();
    if (!options_.quiet) {
      tell("fixed " + countOf(tally->fixes, "store") + " in " + countOf(tally->files, "file"));
    }
    return lint();
  }

  Error writeBaseline() {
    Baseline baseline = Baseline::of(outcome_, options_.newBaseline, sources_);
    if (baseline_) baseline.keepUnvisited(*baseline_, outcome_, options_.settings.levels);
    baseline.hideKnown(outcome_, sources_);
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
    if (std::ranges::any_of(outcome_.gaps, &Gap::total) || hasDisagreements_)
      return ExitStatus::Trouble;
    const std::optional<Level> lowest = options_.settings.failOn.value_or(FailOn()).level;
    const bool fails = llvm::any_of(outcome_.findings, [&](const Finding& finding) {
      return lowest && finding.level >= *lowest;
    });
    return fails ? ExitStatus::Findings : ExitStatus::Clean;
  }

  const Options& options_;
  std::optional<Baseline> baseline_;
  SourceTexts sources_;
  RunOutcome outcome_;
  bool hasDisagreements_ = false;
};

Expected<ExitStatus> dumpModels(const Options& options) {
  Expected<LintResult> result = lintProject(options.request);
  if (!result) return result.takeError();
  std::vector<std::string> models;
  for (const KernelReport& kernel : result->kernels) llvm::append_range(models, kernel.models);
  if (Error error = replaceFile("-", llvm::join(models, "\n"))) return error;
  ExitStatus status = ExitStatus::Clean;
  for (const Gap& gap : outcomeOf(std::move(*result)).gaps) {
    if (!gap.total) continue;
    tell(gap.location.file + ": " + gap.message);
    status = ExitStatus::Trouble;
  }
  return status;
}

Expected<ExitStatus> exportDatabase(const Options& options) {
  Expected<std::size_t> count = exportCompileCommands(options.request, options.exportDirectory);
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
  if (!options.explain.empty()) return print(ruleNamed(options.explain)->page);

  const bool exports = !options.exportDirectory.empty();
  if (options.request.paths.empty()) {
    if (!exports && options.settings.buildDir.empty()) {
      return llvm::createStringError("name a file or a folder to lint, such as '.'; see --help");
    }
    options.request.paths = {"."};
  }
  if (Error error = settle(options)) return error;
  if (options.dumpsModels) return dumpModels(options);
  return exports ? exportDatabase(options) : LintRun(options).run();
}

}  // namespace crl
