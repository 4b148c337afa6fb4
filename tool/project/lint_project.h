#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "model/analysis_options.h"
#include "model/lint_result.h"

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
  std::vector<std::string> paths;          ///< Files and directories.
  std::vector<std::string> compilerFlags;  ///< nvcc's or Clang's; they follow the database's.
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
  Limits limits;
  AnalysisOptions analysis;
};

/// Finds, parses and analyses the CUDA files of a request.
///
/// An error is one line for the user about bad input: a missing path, a file that is not CUDA, a
/// broken database or no Toolkit. Trouble within one file is in that file's report instead.
/// This forks workers, so call it before any thread is started.
llvm::Expected<LintResult> lintProject(const LintRequest& request);

/// Writes `directory`/compile_commands.json, with a command that clang-tidy accepts for each unit
/// that `lintProject` would parse. Returns the number of commands.
llvm::Expected<std::size_t> exportCompileCommands(const LintRequest& request,
                                                  const std::string& directory);

}  // namespace crl
