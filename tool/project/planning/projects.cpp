#include "project/planning/projects.h"

#include <llvm/Support/Path.h>

namespace crl {
namespace {

/// A list that names architectures replaces those before it.
llvm::Error addUserFlags(llvm::ArrayRef<FlagList> lists, CompileFlags& flags) {
  for (const FlagList& list : lists) {
    std::vector<Architecture> earlier = std::exchange(flags.architectures, {});
    flags.leavesArchitectureOpen = false;
    if (llvm::Error error = parseFlags(list, FlagStyle::Clang, flags)) return error;
    if (flags.architectures.empty() && !flags.leavesArchitectureOpen)
      flags.architectures = std::move(earlier);
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Project> Projects::around(const std::string& directory) {
  if (const auto known = projects_.find(directory); known != projects_.end()) return known->second;
  const std::string root = SourceTree::rootAround(directory);
  llvm::Expected<const FolderRequest&> asked = folders_.in(directory);
  if (!asked) return asked.takeError();
  const std::string location =
      asked->buildDir.empty() ? Database::find(directory, root) : asked->buildDir;
  const auto [database, isNew] = databases_.try_emplace(location);
  if (isNew && !location.empty()) {
    if (llvm::Error error = Database::load(location).moveInto(database->second)) return error;
  }
  return projects_[directory] = {&trees_.try_emplace(root, root).first->second, &database->second};
}

llvm::Expected<Project> Projects::holding(const std::string& file) {
  return around(llvm::sys::path::parent_path(file).str());
}

llvm::Expected<std::vector<Unit>> Projects::unitsOf(const std::string& path, Project project) {
  llvm::Expected<std::vector<CompileFlags>> variants = project.database->flagsFor(path);
  const std::string failure = variants ? "" : llvm::toString(variants.takeError());
  llvm::Expected<const FolderRequest&> asked = folders_.around(path);
  if (!asked) return asked.takeError();
  std::vector<Unit> units;
  for (CompileFlags& flags : failure.empty() ? *variants : std::vector<CompileFlags>(1)) {
    if (llvm::Error error = addUserFlags(asked->compilerFlags, flags)) return error;
    llvm::Expected<Unit> unit = resolver_.makeUnit(path, std::move(flags), *project.tree);
    if (!unit) return unit.takeError();
    unit->database = project.database->file();
    unit->failure = failure;
    units.push_back(std::move(*unit));
  }
  return units;
}

}  // namespace crl
