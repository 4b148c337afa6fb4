#include "project/planning/planner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

#include "files/file_kind.h"
#include "files/open_buffers.h"
#include "files/paths.h"
#include "files/text_file.h"
#include "project/planning/editing.h"
#include "project/planning/projects.h"
#include "project/planning/shard.h"
#include "project/scanning/directories.h"

namespace crl {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

Plan emptyPlan(const LintRequest& request, const Toolkit& toolkit) {
  return {.exclusions = Exclusions(request.excludes),
          .toolchain = Toolchain(toolkit),
          .analysis = request.analysis};
}

/// Chooses which files to parse, so that each kernel among the user's paths is seen with its
/// launches.
class Planner {
 public:
  Planner(const LintRequest& request, const Toolkit& toolkit)
      : request_(request),
        plan_(emptyPlan(request, toolkit)),
        resolver_(plan_.toolchain),
        folders_(request, plan_),
        projects_(resolver_, folders_) {}

  llvm::Expected<Plan> run() {
    for (const std::string& path : request_.paths) {
      if (llvm::Error error = addPath(path)) return error;
    }
    if (llvm::Error error = addUsersOfKokkosHeaders()) return error;
    if (llvm::Error error = chooseUnits()) return error;
    for (const Unit& unit : llvm::concat<Unit>(plan_.units, plan_.reserves)) {
      for (const std::string& file : unit.reach) {
        if (resolver_.definesKernels(file)) plan_.kernelFiles.insert(file);
      }
    }
    for (const std::string& file : plan_.kernelFiles) {
      if (plan_.exclusions.matchesGlob(file)) continue;
      if (llvm::Error error = folders_.around(file).takeError()) return error;
    }
    completeSurvey();
    keepShard(plan_, request_.shard);
    fitToEditing(plan_, request_);
    return std::move(plan_);
  }

 private:
  void completeSurvey() {
    LintResult& survey = plan_.survey;
    survey.hashes = resolver_.hashes();
    for (const Unit& unit : plan_.units)
      llvm::append_range(survey.switches, resolver_.openSwitchesOf(unit));
    for (std::vector<std::string>* names : {&survey.excluded, &survey.ignored, &survey.switches}) {
      llvm::sort(*names);
      names->erase(llvm::unique(*names), names->end());
      std::erase_if(*names,
                    [&](const std::string& name) { return plan_.requested.contains(name); });
    }
  }

  llvm::Error addPath(const std::string& given) {
    fs::file_status status;
    if (const std::error_code error = fs::status(given, status); error && !openBufferOf(given)) {
      return llvm::createStringError("'" + given + "' cannot be read: " + error.message());
    }
    if (fs::is_other(status))
      return llvm::createStringError("'" + given + "' is not a regular file");
    const std::string path = realPath(given);
    const bool isDirectory = fs::is_directory(status);
    llvm::Expected<Project> project =
        projects_.around(isDirectory ? path : llvm::sys::path::parent_path(path).str());
    if (!project) return project.takeError();
    return isDirectory ? addDirectory(given, *project) : addFile(given, *project);
  }

  llvm::Error addDirectory(const std::string& given, Project project) {
    const std::string top = realPath(given);
    llvm::Expected<Listing> listing =
        listFiles(top, plan_.exclusions,
                  [&](const std::string& each) { return folders_.in(each).takeError(); });
    if (!listing) return listing.takeError();
    bool hasCuda = false;
    for (const std::string& file : listing->files) {
      plan_.requested.insert(file);
      llvm::Expected<const FolderRequest&> asked = folders_.around(file);
      if (!asked) return asked.takeError();
      const bool isOwnProject = !asked->folder.empty() && !isWithin(top, asked->folder);
      llvm::Expected<Project> own = isOwnProject ? projects_.around(asked->folder) : project;
      if (!own) return own.takeError();
      if (isCuda(file, *own)) {
        candidates_.emplace(file, *own);
        hasCuda = true;
      }
    }
    llvm::append_range(plan_.survey.excluded, listing->excluded);
    llvm::append_range(plan_.survey.ignored, listing->ignored);
    if (hasCuda || !listing->excluded.empty() || !listing->ignored.empty())
      return llvm::Error::success();
    return llvm::createStringError("'" + given + "' holds no CUDA file");
  }

  llvm::Error addFile(const std::string& given, Project project) {
    const std::string path = realPath(given);
    if (plan_.exclusions.matchesGlob(absolutePath(given))) {
      plan_.survey.excluded.push_back(path);
      return llvm::Error::success();
    }
    if (!isCuda(path, project) && kindOf(given) > FileKind::CudaHeader) {
      if (llvm::Error error = readTextFile(given).takeError()) return error;
      llvm::Expected<std::vector<Unit>> units = projects_.unitsOf(path, project);
      if (!units) return units.takeError();
      if (kindOf(path) == FileKind::Foreign || !reachesKernels(units->front())) {
        return llvm::createStringError("'" + given +
                                       "' is not a CUDA file: it is no .cu or .cuh, and no C++ "
                                       "file with a kernel");
      }
    }
    plan_.requested.insert(path);
    plan_.named.insert(path);
    candidates_.emplace(path, project);
    return llvm::Error::success();
  }

  bool isCuda(const std::string& path, Project project) {
    const FileKind kind = kindOf(path);
    return kind <= FileKind::CudaHeader || project.database->lists(path) ||
           (kind != FileKind::Foreign && resolver_.definesKernels(path));
  }

  static bool isSource(const std::string& path, Project project) {
    return kindOf(path) == FileKind::CudaSource || kindOf(path) == FileKind::OtherSource ||
           project.database->lists(path);
  }

  bool reachesKernels(const Unit& unit) {
    return llvm::any_of(unit.reach,
                        [&](const std::string& file) { return resolver_.definesKernels(file); });
  }

  /// Kokkos's functors are mostly in headers, and run by the C++ files that include those.
  llvm::Error addUsersOfKokkosHeaders() {
    const std::set<std::string> marks(std::begin(kKokkosMarks), std::end(kKokkosMarks));
    std::set<std::string> headers;
    for (const auto& [path, project] : candidates_) {
      if (kindOf(path) == FileKind::OtherHeader && usesAnyOf(textOrNothing(path), marks))
        headers.insert(path);
    }
    const auto isOne = [&](const std::string& file) { return headers.contains(file); };
    for (const std::string& path : headers.empty() ? headers : plan_.requested) {
      if (kindOf(path) != FileKind::OtherSource || candidates_.contains(path)) continue;
      llvm::Expected<Project> project = projects_.holding(path);
      if (!project) return project.takeError();
      llvm::Expected<std::vector<Unit>> units = projects_.unitsOf(path, *project);
      if (!units) return units.takeError();
      if (llvm::any_of(units->front().reach, isOne)) candidates_.emplace(path, *project);
    }
    return llvm::Error::success();
  }

  /// Sources come first, then the includers of what they leave over, and last the rest on its own.
  llvm::Error chooseUnits() {
    std::vector<Unit> sources;
    std::vector<Unit> headers;
    for (const auto& [path, project] : candidates_) {
      llvm::Expected<std::vector<Unit>> units = projects_.unitsOf(path, project);
      if (!units) return units.takeError();
      for (const Unit& unit : *units) plan_.included.insert(unit.reach.begin(), unit.reach.end());
      std::vector<Unit>& group = isSource(path, project) ? sources : headers;
      llvm::append_range(project.database->lists(path) ? plan_.units : group, *units);
    }
    if (llvm::Error error = addIncludersOfFragments(sources)) return error;
    addUnreached(sources);
    if (llvm::Error error = addIncludersOfHeaders(headers)) return error;
    // On its own a header may not even compile, so it needs a reason to be parsed.
    std::erase_if(headers, [&](const Unit& header) {
      return !plan_.named.contains(header.path) && !reachesKernels(header) &&
             !llvm::errorToBool(readTextFile(header.path).takeError());
    });
    addUnreached(headers);
    return llvm::Error::success();
  }

  std::set<std::string> reached() const {
    std::set<std::string> files;
    for (const Unit& unit : plan_.units) files.insert(unit.reach.begin(), unit.reach.end());
    return files;
  }

  void addUnreached(std::vector<Unit>& units) {
    const std::set<std::string> included = reached();
    std::vector<Unit> unreached;
    std::vector<Unit> fragments;
    for (Unit& unit : units) {
      (included.contains(unit.path) ? fragments : unreached).push_back(std::move(unit));
    }
    llvm::append_range(plan_.units, takeOutermost(unreached));
    for (Unit& unit : llvm::concat<Unit>(fragments, unreached)) {
      if (resolver_.definesKernels(unit.path)) plan_.reserves.push_back(std::move(unit));
    }
  }

  using Files = std::map<std::string, Project>;

  void addIfSource(const std::string& file, Project project, Files& sources) const {
    if ((kindOf(file) == FileKind::CudaSource || project.database->lists(file)) &&
        !candidates_.contains(file) && !plan_.exclusions.matchesGlob(file) &&
        !plan_.exclusions.isIgnored(file) && fs::is_regular_file(file)) {
      sources.emplace(realPath(file), project);
    }
  }

  /// A header's includers may be anywhere in the tree.
  llvm::Error addIncludersOfHeaders(const std::vector<Unit>& headers) {
    const std::set<std::string> included = reached();
    std::set<std::string> orphans;
    Files sources;
    std::set<const SourceTree*> searched;
    for (const Unit& header : headers) {
      if (included.contains(header.path)) continue;
      orphans.insert(header.path);
      const Project project = candidates_.at(header.path);
      if (!searched.insert(project.tree).second) continue;
      plan_.exclusions.addIgnoredBelow(project.tree->root());
      for (const std::string& file : project.tree->files()) addIfSource(file, project, sources);
    }
    return addIncluders(orphans, sources);
  }

  /// Few sources are fragments, and each run has to ask, so this looks only beside and above them.
  llvm::Error addIncludersOfFragments(const std::vector<Unit>& fragments) {
    Files neighbours;
    std::set<std::string> searched;
    for (const Unit& fragment : fragments) {
      const Project project = candidates_.at(fragment.path);
      const StringRef directory = llvm::sys::path::parent_path(fragment.path);
      for (const StringRef near : {directory, llvm::sys::path::parent_path(directory)}) {
        if (!isWithin(near, project.tree->root()) || !searched.insert(near.str()).second) continue;
        for (const std::string& file : entriesOf(near.str()))
          addIfSource(file, project, neighbours);
      }
    }
    std::erase_if(neighbours, [](const auto& entry) {
      return !StringRef(textOrNothing(entry.first)).contains(".cu\"");
    });
    if (neighbours.empty()) return llvm::Error::success();
    std::set<std::string> orphans;
    for (const Unit& fragment : fragments) {
      // A program that its tests include is a unit all the same.
      if (!usesAnyOf(textOrNothing(fragment.path), {"main"})) orphans.insert(fragment.path);
    }
    return addIncluders(orphans, neighbours);
  }

  /// Adds those of the sources outside the user's paths that include one of the orphans.
  llvm::Error addIncluders(const std::set<std::string>& orphans, const Files& sources) {
    const auto isOrphan = [&](const std::string& file) { return orphans.contains(file); };
    std::vector<Unit> includers;
    for (const auto& [path, project] : sources) {
      llvm::Expected<std::vector<Unit>> units = projects_.unitsOf(path, project);
      if (!units) return units.takeError();
      for (Unit& unit : *units) {
        if (llvm::any_of(unit.reach, isOrphan)) includers.push_back(std::move(unit));
      }
    }
    llvm::append_range(plan_.units, takeOutermost(includers));
    return llvm::Error::success();
  }

  const LintRequest& request_;
  Plan plan_;
  IncludeResolver resolver_;
  FolderRequests folders_;
  Projects projects_;
  std::map<std::string, Project> candidates_;
};

}  // namespace

llvm::Expected<std::vector<Unit>> planSources(const LintRequest& request,
                                              const std::vector<std::string>& paths) {
  llvm::Expected<Toolkit> toolkit = findToolkit(request.cudaPath);
  if (!toolkit) return toolkit.takeError();
  Plan plan = emptyPlan(request, *toolkit);
  IncludeResolver resolver(plan.toolchain);
  FolderRequests folders(request, plan);
  Projects projects(resolver, folders);
  std::vector<Unit> all;
  for (const std::string& path : paths) {
    llvm::Expected<Project> project = projects.holding(path);
    if (!project) return project.takeError();
    llvm::Expected<std::vector<Unit>> units = projects.unitsOf(path, *project);
    if (!units) return units.takeError();
    llvm::append_range(all, *units);
  }
  return all;
}

llvm::Expected<Plan> makePlan(const LintRequest& request) {
  llvm::Expected<Toolkit> toolkit = findToolkit(request.cudaPath);
  if (!toolkit) return toolkit.takeError();
  return Planner(request, *toolkit).run();
}

}  // namespace crl
