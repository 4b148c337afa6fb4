#pragma once

#include <map>

#include "project/planning/database.h"
#include "project/planning/folder_requests.h"
#include "project/planning/include_resolver.h"

namespace crl {

/// The source tree that a file belongs to, and the compilation database that has its flags.
struct Project {
  SourceTree* tree = nullptr;
  const Database* database = nullptr;
};

/// Finds the project of each folder, and makes units of its files.
class Projects {
 public:
  Projects(IncludeResolver& resolver, FolderRequests& folders)
      : resolver_(resolver), folders_(folders) {}

  llvm::Expected<Project> around(const std::string& directory);
  llvm::Expected<Project> holding(const std::string& file);
  /// One for each set of flags that the database compiles `path` with, and at least one.
  llvm::Expected<std::vector<Unit>> unitsOf(const std::string& path, Project project);

 private:
  IncludeResolver& resolver_;
  FolderRequests& folders_;
  std::map<std::string, Project> projects_;    ///< By directory.
  std::map<std::string, SourceTree> trees_;    ///< By root.
  std::map<std::string, Database> databases_;  ///< By location.
};

}  // namespace crl
