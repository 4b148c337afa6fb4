#pragma once

#include <llvm/Support/Error.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "files/flag_list.h"
#include "model/analysis_options.h"
#include "project/setup/focus.h"

namespace crl {

/// One of `count` parts of a run, numbered from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// What one file may cost. 0 lifts a limit.
struct Limits {
  unsigned seconds = 300;  ///< Of CPU time.
  unsigned megabytes = 4096;
};

/// What a project file further down sets for its folder, in place of the request's own values.
/// Exclusions add up.
struct FolderRequest {
  std::string folder;
  std::vector<FlagList> compilerFlags;
  std::string buildDir;
  std::vector<std::string> excludes;
  StatedFacts stated;
};

struct LintRequest {
  std::vector<std::string> paths;       ///< Files and directories.
  std::vector<FlagList> compilerFlags;  ///< nvcc's or Clang's; they follow the database's.
  std::string buildDir;  ///< Holds compile_commands.json, or is that file. Empty: look for one.
  std::vector<std::string> excludes;  ///< As `Globs` takes them.
  std::string cudaPath;               ///< Empty: look for the Toolkit.
  std::string cacheDir;               ///< Empty: the user's cache folder.
  bool useCache = true;
  unsigned jobs = 0;          ///< 0: one for each core.
  bool showProgress = false;  ///< Draws a bar on standard error, and erases it at the end.
  Shard shard;
  std::optional<Focus> focus;
  Limits limits;
  AnalysisOptions analysis;
  /// If it is set, it is asked once about each folder. Nothing means that the values above hold.
  std::function<llvm::Expected<std::optional<FolderRequest>>(const std::string&)> inFolder;
};

}  // namespace crl
