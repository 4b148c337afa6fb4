#include "policy/project_files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include "files/paths.h"
#include "policy/project_file.h"

namespace crl {

using llvm::StringRef;
using llvm::sys::path::parent_path;

llvm::Expected<ProjectFiles> ProjectFiles::open(const std::vector<std::string>& paths,
                                                const std::optional<std::string>& chosen,
                                                Settings commandLine) {
  ProjectFiles files;
  files.commandLine_ = std::move(commandLine);
  files.isChosen_ = chosen.has_value();
  std::string general = chosen.value_or("");
  if (!chosen) {
    std::set<std::string> nearest;
    for (const std::string& path : paths) nearest.insert(files.nearestTo(realPath(path)));
    if (nearest.size() == 1) general = *nearest.begin();
  }
  llvm::Expected<Settings> own = general.empty() ? Settings() : files.read(general, true);
  if (!own) return own.takeError();
  files.general_ = overlay(std::move(*own), files.commandLine_);
  return files;
}

const std::string& ProjectFiles::nearestTo(StringRef folder) {
  if (const auto known = nearest_.find(folder); known != nearest_.end()) return known->second;
  std::string file = folder.empty() ? "" : projectFileIn(folder);
  if (file.empty() && !folder.empty()) file = nearestTo(parent_path(folder));
  return nearest_[folder.str()] = std::move(file);
}

llvm::Expected<Settings> ProjectFiles::read(const std::string& file, bool isGeneral) {
  const std::string shown = relativePath(absolutePath(file), realPath("."));
  // A pipe that a search comes upon might never end.
  if (!isChosen_ && !llvm::sys::fs::is_regular_file(file))
    return llvm::createStringError("'" + shown + "' is not a regular file");
  llvm::Expected<Settings> own = readProjectFile(isChosen_ ? file : shown);
  if (!own) return own;
  const std::string folder = parent_path(own->file).str();
  for (std::string& glob : own->excludes) {
    if (!isGeneral && isFloating(glob)) glob = anchoredGlob(glob, folder);
  }
  const std::string outer = own->inherits ? nearestTo(parent_path(folder)) : "";
  if (outer.empty()) return own;
  llvm::Expected<Settings> inherited = read(outer, false);
  if (!inherited) return inherited;
  return overlay(std::move(*inherited), *own);
}

llvm::Expected<const Settings&> ProjectFiles::inFolder(const std::string& folder) {
  if (isChosen_) return general_;
  const std::string& file = nearestTo(folder);
  if (file.empty() || file == general_.file) return general_;
  if (const auto known = others_.find(file); known != others_.end()) return known->second;
  llvm::Expected<Settings> own = read(file, false);
  if (!own) return own.takeError();
  return others_[file] = overlay(std::move(*own), commandLine_);
}

llvm::Expected<const Settings&> ProjectFiles::around(StringRef file) {
  return inFolder(parent_path(file).str());
}

std::vector<const Settings*> ProjectFiles::all() const {
  std::vector<const Settings*> all{&general_};
  for (const auto& [file, settings] : others_) all.push_back(&settings);
  return all;
}

}  // namespace crl
