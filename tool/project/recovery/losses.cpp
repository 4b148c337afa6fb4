#include "project/recovery/losses.h"
#include <clang/AST/DeclBase.h>
#include <clang/Basic/SourceManager.h>
#include <set>
#include "engine/fixes.h"
#include "files/text_file.h"
#include "project/recovery/lost_findings.h"
#include "project/recovery/partial_kernels.h"
#include "project/recovery/stated_instances.h"
#include "project/recovery/unseen_kernels.h"

namespace crl {
namespace {

/// More errors than this mostly follow from the first ones.
constexpr std::size_t kErrorsShown = 3;

/// The one problem from which all errors follow, if a file is no source code at all.
std::optional<Problem> findForeignFile(const Causes& causes, UnitOutcome& outcome) {
  const ParseLog& log = causes.log;
  const clang::SourceManager& sources = causes.sources;
  for (const clang::FileID file : log.userFiles) {
    const llvm::StringRef cause = whyNotText(sources.getBufferData(file));
    if (!cause.empty())
      return Problem{causes.placeOf(sources.getLocForStartOfFile(file)), cause.str()};
  }
  if (log.errors.empty() || !log.missingHeaders.empty() || !outcome.kernels.empty() ||
      !outcome.unseen.empty() ||
      !llvm::all_of(log.declarations, std::mem_fn(&clang::Decl::isInvalidDecl))) {
    return std::nullopt;
  }
  const ParseLog::Error& first = log.errors.front();
  if (first.losesFile) return std::nullopt;  // Clang's own words say why.
  outcome.isProse = !sources.getBufferData(sources.getMainFileID()).contains("__global__");
  return Problem{causes.placeOf(first.location), "this is not CUDA source: " + first.message};
}

void listMissingHeaders(const Causes& causes, FileReport& file) {
  const std::set<std::string>& replaced = causes.unit.replacedHeaders;
  std::set<std::string> shown = replaced;
  for (const auto& [location, name] : causes.log.missingHeaders) {
    if (!shown.insert(name).second) continue;
    file.problems.push_back({causes.orUnit(location), "'" + name + "' was not found",
                             Causes::remedyForHeader(name), name});
  }
  if (replaced.empty() || causes.log.errors.empty()) return;
  const std::string& name = causes.likelyReplaced(causes.log.errors.front());
  file.problems.push_back({{file.path},
                           "'" + name + "' was not found, so a stand-in was used",
                           Causes::remedyForHeader(name),
                           name});
}

void listErrors(const Causes& causes, FileReport& file) {
  std::set<std::string> shown;
  for (const ParseLog::Error& error : causes.log.errors) {
    if (isInStatedInstance(error, causes.sources)) continue;
    if (error.losesFile) file.status = FileStatus::Failed;
    if ((shown.size() < kErrorsShown || error.losesFile) && shown.insert(error.message).second) {
      const std::string header = error.losesFile ? "" : causes.likelyMissing();
      file.problems.push_back({causes.placeOf(error.location), error.message,
                               causes.log.missingHeaders.empty() ? causes.remedyFor(error) : "",
                               header});
    }
  }
}

}  // namespace

UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels) {
  const Causes causes(unit, log, sources);
  UnitOutcome outcome{.file = {unit.path}, .kernels = std::move(kernels)};
  dropFixesNewerThan(architecturesOf(unit).front().number, outcome.kernels);
  markPartialKernels(causes, outcome.kernels);
  withdrawFindingsOnLostCode(causes, outcome.kernels);
  blameStatedInstances(causes, outcome.kernels);
  const auto files = userFilesOf(log, sources);
  outcome.unseen = findUnseenKernels(causes, files, outcome.kernels);
  for (const auto& [path, file] : files) outcome.filesRead.push_back(path);
  if (const std::optional<Problem> foreign = findForeignFile(causes, outcome)) {
    outcome.file = {unit.path, FileStatus::Failed, {*foreign}};
  } else {
    listMissingHeaders(causes, outcome.file);
    listErrors(causes, outcome.file);
  }
  return outcome;
}

std::vector<Problem> problemsOf(const Unit& unit, const ParseLog& log,
                                const clang::SourceManager& sources) {
  const Causes causes(unit, log, sources);
  FileReport file{unit.path};
  listMissingHeaders(causes, file);
  listErrors(causes, file);
  return file.problems;
}

}  // namespace crl
