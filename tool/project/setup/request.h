#pragma once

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

struct LintRequest {
  std::vector<std::string> paths;       ///< Files and directories.
  std::vector<FlagList> compilerFlags;  ///< nvcc's or Clang's; they follow the database's.
  std::string buildDir;  ///< Holds compile_commands.json, or is that file. Empty: look for one.
  /// Globs as in .gitignore: one without a slash matches a name at any depth, and one with a slash
  /// is relative to the current directory, unless it is absolute.
  std::vector<std::string> excludes;
  std::string cudaPath;  ///< Empty: look for the Toolkit.
  std::string cacheDir;  ///< Empty: the user's cache folder.
  bool useCache = true;
  unsigned jobs = 0;          ///< 0: one for each core.
  bool showProgress = false;  ///< Draws a bar on standard error, and erases it at the end.
  Shard shard;
  std::optional<Focus> focus;
  Limits limits;
  AnalysisOptions analysis;
};

}  // namespace crl
