#pragma once

#include <map>
#include <string>

#include "model/stated_facts.h"

namespace crl {

/// What one project file states, with the command line laid over it.
struct StatedFacts {
  StatedShape shape;                            ///< For every kernel.
  std::map<std::string, StatedKernel> kernels;  ///< By name. A kernel's shape overrules `shape`.
};

struct AnalysisOptions {
  StatedFacts stated;
  /// By folder. For the kernels below it, the innermost one takes the place of `stated`.
  std::map<std::string, StatedFacts> statedInFolders;
  bool dumpsModels = false;
  bool audits = false;  ///< The executor runs proved stores too.
};

/// All that is stated of the kernel that is defined in `file`.
StatedKernel statedOf(const std::string& kernel, const std::string& file,
                      const AnalysisOptions& options);

}  // namespace crl
