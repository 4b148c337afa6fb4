#include "project/planning/folder_requests.h"

#include <llvm/Support/Path.h>

namespace crl {

llvm::Expected<const FolderRequest&> FolderRequests::in(const std::string& folder) {
  if (!request_.inFolder) return general_;
  if (const auto known = byFolder_.find(folder); known != byFolder_.end()) return *known->second;
  llvm::Expected<std::optional<FolderRequest>> found = request_.inFolder(folder);
  if (!found) return found.takeError();
  if (!*found) return *(byFolder_[folder] = &general_);
  const auto [entry, isNew] = special_.try_emplace((*found)->folder, **found);
  if (isNew) {
    plan_.exclusions.addGlobs(entry->second.excludes);
    plan_.analysis.statedInFolders[entry->first] = entry->second.stated;
  }
  return *(byFolder_[folder] = &entry->second);
}

llvm::Expected<const FolderRequest&> FolderRequests::around(llvm::StringRef file) {
  return in(llvm::sys::path::parent_path(file).str());
}

}  // namespace crl
