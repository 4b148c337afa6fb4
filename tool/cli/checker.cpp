#include "cli/checker.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "files/paths.h"
#include "files/text_file.h"
#include "policy/levels.h"
#include "policy/suppressions.h"
#include "project/lint_project.h"

namespace crl {

using llvm::Error;
using llvm::Expected;

Checker::Checker(const Options& options, ProjectFiles projectFiles)
    : request(options.request), files(std::move(projectFiles)), options_(options) {
  const Settings& general = files.general();
  request.excludes = general.excludes;
  request.compilerFlags = general.compilerFlags;
  request.buildDir = general.buildDir;
  request.analysis.stated = general.stated;
  request.analysis.dumpsModels = options.dumpsModels;
  request.analysis.audits = options.audits;
  request.showProgress = !options.quiet && llvm::sys::Process::StandardErrIsDisplayed();
  request.inFolder = [this](const std::string& folder) -> Expected<std::optional<FolderRequest>> {
    Expected<const Settings&> own = files.inFolder(folder);
    if (!own) return own.takeError();
    if (&*own == &files.general()) return std::nullopt;
    // A project file further up says nothing of the folders of the general one.
    if (!files.general().file.empty()) {
      const llvm::StringRef top = llvm::sys::path::parent_path(files.general().file);
      if (isWithin(top, llvm::sys::path::parent_path(own->file))) return std::nullopt;
    }
    return FolderRequest{llvm::sys::path::parent_path(own->file).str(), own->compilerFlags,
                         own->buildDir, own->excludes, own->stated};
  };
}

Expected<std::unique_ptr<Checker>> Checker::open(const Options& options) {
  Expected<ProjectFiles> files =
      ProjectFiles::open(options.request.paths, options.projectFile, options.settings);
  if (!files) return files.takeError();
  std::unique_ptr<Checker> checker(new Checker(options, std::move(*files)));
  if (Error error = checker->readBaselines()) return error;
  return checker;
}

Error Checker::readBaselines() {
  if (!options_.newBaseline.empty() || options_.dumpsModels || !options_.exportDirectory.empty() ||
      (options_.ignoreBaseline && options_.settings.baseline.empty())) {
    return Error::success();
  }
  for (const Settings* settings : files.all()) {
    if (settings->baseline.empty() || baselines_.contains(realPath(settings->baseline))) continue;
    // A pipe that the command line does not name might never end.
    if (options_.settings.baseline.empty() && isStream(settings->baseline))
      return llvm::createStringError("'" + displayPath(settings->baseline) +
                                     "' is not a regular file");
    Expected<Baseline> baseline = Baseline::read(settings->baseline);
    if (!baseline) return baseline.takeError();
    baselines_.emplace(realPath(settings->baseline), std::move(*baseline));
  }
  return Error::success();
}

Expected<LintOutcome> Checker::lint() {
  Expected<LintResult> result = lintProject(request);
  if (!result) return result.takeError();
  sources = {};
  LintOutcome outcome = outcomeOf(std::move(*result));
  // One shard cannot tell whether the others have kernels.
  if (!options_.allowsEmpty && !request.focus &&
      (request.shard.count == 1 || outcome.result.hashes.empty())) {
    if (auto gap = gapOfEmptyRun(outcome.result, realPath(request.paths.front())))
      outcome.gaps.push_back(std::move(*gap));
  }
  for (const Settings* settings : files.all()) {
    for (const FlagList& list : settings->compilerFlags) {
      const std::string source = list.directory.empty() ? "" : settings->file;
      if (!list.words.empty() && !llvm::is_contained(outcome.flagSources, source))
        outcome.flagSources.push_back(source);
    }
  }
  if (Error error = dropRulesThatAreOff(outcome, files)) return error;
  if (Error error = addUndecidedStores(outcome, files)) return error;
  if (Error error = applySuppressions(outcome, sources)) return error;
  return outcome;
}

Error Checker::hideKnown(LintOutcome& outcome) {
  if (Error error = readBaselines()) return error;
  for (const auto& [path, baseline] : baselines_) baseline.hideKnown(outcome, sources, files);
  return Error::success();
}

Expected<LintOutcome> checkProject(const Options& options) {
  Expected<std::unique_ptr<Checker>> checker = Checker::open(options);
  if (!checker) return checker.takeError();
  Expected<LintOutcome> outcome = (*checker)->lint();
  if (!outcome) return outcome;
  if (Error error = (*checker)->hideKnown(*outcome)) return error;
  applyRuleLevels(*outcome, (*checker)->files);
  return outcome;
}

}  // namespace crl
