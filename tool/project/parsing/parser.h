#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "model/analysis_options.h"
#include "model/unit_summary.h"
#include "project/setup/toolchain.h"
#include "project/workers/worker_result.h"

// These run in a worker, which exits afterwards, so they do not free the AST. Each returns a packed
// `WorkerResult`.

namespace crl {

/// What need not be done again. With or without it, a unit has the same outcome.
struct Precompiled {
  std::vector<llvm::StringRef> layers;   ///< Of the prelude, from the first one on.
  const WorkerResult* prefix = nullptr;  ///< The first of the unit's leading includes.
  /// Where there is a cache: the `kernelResults` from before the user's edit, if any.
  std::optional<std::string> kernelResults;
};

/// Precompiles the layer that follows `precompiled`. The data is empty if its headers have errors.
std::string precompileLayer(const Frontend& frontend, const Precompiled& precompiled);

/// Precompiles a unit's flags and all its leading includes. The data is empty if they have errors.
std::string precompilePrefix(const Unit& unit, const Frontend& frontend,
                             const Precompiled& precompiled);

/// Parses and analyses a unit. The data is its `UnitOutcome`.
std::string lintUnit(const Unit& unit, const Frontend& frontend, const Precompiled& precompiled,
                     const AnalysisOptions& options, const Linkage& linkage = {});

}  // namespace crl
