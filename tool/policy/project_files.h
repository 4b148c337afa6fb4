#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/settings.h"

namespace crl {

/// The settings of each folder: those of the nearest project file at or above it, under the command
/// line's.
class ProjectFiles {
 public:
  /// With `chosen`, that file governs everything, or none does if it is empty.
  static llvm::Expected<ProjectFiles> open(const std::vector<std::string>& paths,
                                           const std::optional<std::string>& chosen,
                                           Settings commandLine);

  /// For the folders that have no project file. Those of the paths, if they have one in common.
  const Settings& general() const { return general_; }
  /// Takes a real path. The result lives as long as this does, and stays where it is.
  llvm::Expected<const Settings&> inFolder(const std::string& folder);
  llvm::Expected<const Settings&> around(llvm::StringRef file);

  /// All that have been asked for, the general ones first.
  std::vector<const Settings*> all() const;

 private:
  /// Empty if there is none.
  const std::string& nearestTo(llvm::StringRef folder);
  llvm::Expected<Settings> read(const std::string& file, bool isGeneral);

  Settings commandLine_;
  Settings general_;
  bool isChosen_ = false;
  std::map<std::string, std::string, std::less<>> nearest_;  ///< By folder.
  std::map<std::string, Settings> others_;                   ///< By file.
};

}  // namespace crl
