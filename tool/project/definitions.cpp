#include "project/definitions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"
#include "project/scanning/source_scan.h"

namespace crl {

using llvm::sys::path::parent_path;

void Definitions::addSource(const std::string& path) {
  sources_[parent_path(path)].push_back(path);
}

bool Definitions::holdsMain(llvm::StringRef folder) const {
  const auto [entry, isNew] = holdsMain_.try_emplace(folder);
  if (isNew) {
    entry->second = llvm::any_of(sources_.lookup(folder), [](const std::string& path) {
      return usesAnyOf(textOrNothing(path), {"main"});
    });
  }
  return entry->second;
}

/// A folder with a `main` holds a program. It is not there for the programs beside it.
bool Definitions::isInAnotherProgram(const std::string& user, const std::string& definer) const {
  const llvm::StringRef folder = parent_path(definer);
  return !isWithin(user, folder) && holdsMain(folder);
}

std::vector<std::string> Definitions::filesFor(const std::string& user,
                                               const std::string& signature) const {
  std::vector<std::string> nearest;
  const auto found = files_.find(signature);
  if (found == files_.end()) return nearest;
  for (const std::string& path : found->second) {
    if (isInAnotherProgram(user, path)) continue;
    if (!nearest.empty()) {
      const auto order = sharedDepth(user, path) <=> sharedDepth(user, nearest[0]);
      if (order < 0) continue;
      if (order > 0) nearest.clear();
    }
    nearest.push_back(path);
  }
  return nearest;
}

}  // namespace crl
