#include "policy/gap.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

#include "model/listed_stores.h"

namespace crl {
namespace {

Note noteOf(const Problem& problem, const FileReport& file) {
  return {problem.location.file.empty() ? Location{file.path} : problem.location,
          withRemedy(problem.cause, problem.remedy)};
}

std::string headingOf(const FileReport& file) {
  if (file.status == FileStatus::Failed) return "this file was not analysed";
  // A missing header has a gap of its own.
  const bool hasLostCode = llvm::any_of(file.problems, [](const Problem& problem) {
    return !problem.isGuessedFlag && problem.header.empty();
  });
  return hasLostCode ? "parts of this file were not analysed"
                     : "this file was analysed with a guessed flag";
}

/// Gives each missing header, and each other problem, to the first file that has it.
class FileGaps {
 public:
  void add(const FileReport& file) {
    const bool failed = file.status == FileStatus::Failed;
    Gap gap{.level = failed ? Level::Error : Level::Note,
            .location = {file.path},
            .message = headingOf(file)};
    for (const Problem& problem : file.problems) {
      if (failed || problem.header.empty()) {
        if (failed || listed_.insert(problem).second) gap.causes.push_back(noteOf(problem, file));
        continue;
      }
      MissingHeader& header = headers_[problem.header];
      if (header.files.empty()) {
        header.first = problem;
        header.first.location = noteOf(problem, file).location;
      } else if (problem.cause != header.first.cause && listed_.insert(problem).second) {
        header.errors.push_back(noteOf(problem, file));
      }
      header.files.insert(file.path);
    }
    if (failed || !gap.causes.empty()) ofFiles.push_back(std::move(gap));
  }

  std::vector<Gap> ofHeaders() const {
    std::vector<Gap> gaps;
    for (const auto& [first, files, errors] : llvm::make_second_range(headers_)) {
      const std::string count =
          files.size() > 1 ? " (" + std::to_string(files.size()) + " files need it)" : "";
      gaps.push_back({.location = first.location,
                      .message = withRemedy(first.cause + count, first.remedy),
                      .causes = errors,
                      .isMissingHeader = true});
    }
    return gaps;
  }

  /// Takes the remedy of a missing header off the end of a reason, and returns it.
  std::string takeSharedRemedy(llvm::StringRef& reason) const {
    for (const MissingHeader& header : llvm::make_second_range(headers_)) {
      if (reason.consume_back("; " + header.first.remedy)) return header.first.remedy;
    }
    return "";
  }

  std::vector<Gap> ofFiles;

 private:
  struct MissingHeader {
    Problem first;
    std::set<std::string> files;
    std::vector<Note> errors;
  };

  std::map<std::string, MissingHeader> headers_;
  std::set<Problem> listed_;
};

Gap gapIn(const KernelReport& kernel, const FileGaps& files) {
  Gap gap{.level = isUnchecked(kernel) ? Level::Error : Level::Note,
          .location = kernel.location,
          .kernel = kernel.name};
  llvm::StringRef reason = kernel.reason;
  gap.sharedRemedy = files.takeSharedRemedy(reason);
  gap.message =
      "kernel '" + kernel.name +
      (kernel.status == KernelStatus::Skipped ? "' was not analysed" : "' was analysed in part") +
      (reason.empty() ? "" : ": " + reason.str());
  if (kernel.loss == Loss::Limit && kernel.evidence == KernelReport::Evidence::TemplateOnly)
    gap.message += "; nothing instantiates it, so name its 'instances' in the project file";
  return gap;
}

}  // namespace

bool isUnchecked(const KernelReport& kernel) {
  if (kernel.status == KernelStatus::Skipped || kernel.loss == Loss::ParseError) return true;
  // The executor may have run what was too much for the prover.
  return kernel.loss == Loss::Limit &&
         (kernel.stores.empty() || llvm::any_of(kernel.stores, isUndecided));
}

std::vector<Gap> gapsIn(const LintResult& result) {
  FileGaps files;
  for (const FileReport& file : result.files) {
    if (file.status != FileStatus::Ok) files.add(file);
  }
  std::vector<Gap> gaps = files.ofFiles;
  for (const KernelReport& kernel : result.kernels) {
    if (kernel.status != KernelStatus::Analysed || isUnchecked(kernel))
      gaps.push_back(gapIn(kernel, files));
    for (const auto& [place, message] : kernel.faultyFacts)
      gaps.push_back({kStatedFact,
                      Level::Error,
                      place,
                      kernel.name,
                      message,
                      {{kernel.location, "the kernel is here"}}});
  }
  std::ranges::stable_sort(gaps, {}, &Gap::location);
  llvm::append_range(gaps, files.ofHeaders());
  return gaps;
}

std::vector<Gap> undecidedStoresOf(const KernelReport& kernel) {
  std::vector<Gap> gaps;
  if (isUnchecked(kernel)) return gaps;
  for (const StoreReport& store : llvm::make_filter_range(kernel.stores, isUndecided)) {
    Gap& gap = gaps.emplace_back(Gap{kUndecided, Level::Warning, store.location, kernel.name});
    gap.message = "the store to '" + store.text + "' in '" + kernel.name + "' is undecided" +
                  (store.reason.empty() ? "" : ": " + store.reason);
    for (const Location& call : llvm::reverse(store.via))
      gap.causes.push_back({call, "reached through this call"});
  }
  return gaps;
}

std::optional<Gap> gapOfEmptyRun(const LintResult& result, const std::string& path) {
  Gap gap{.level = Level::Error, .location = {path}, .message = "no kernel is left to check"};
  for (const KernelReport& kernel : result.kernels) {
    if (kernel.loss == Loss::Inactive && kernel.stores.empty()) {
      gap.causes.push_back({kernel.location, kernel.reason});
    } else if (kernel.evidence != KernelReport::Evidence::Uncalled) {
      return std::nullopt;
    }
  }
  for (const FileReport& file : result.files) {
    if (file.status == FileStatus::Failed) return std::nullopt;  // That is an error already.
    std::set<std::string> headers;
    for (const Problem& problem : file.problems) {
      Note cause = noteOf(problem, file);
      if (!problem.header.empty()) cause.message = "a missing header may hold some";
      if (problem.header.empty() || headers.insert(problem.header).second)
        gap.causes.push_back(std::move(cause));
    }
  }
  for (const std::string& each : result.excluded)
    gap.causes.push_back({{each}, "this is excluded"});
  for (const std::string& each : result.ignored)
    gap.causes.push_back({{each}, "git ignores this file; name it to lint it"});
  if (gap.causes.empty()) return std::nullopt;
  return gap;
}

}  // namespace crl
