#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

#include "model/analysis_options.h"
#include "project/toolchain.h"

// These run in a worker, which exits afterwards, so they do not free the AST. Each returns a packed
// `Product`. `layers` are the precompiled layers of the prelude, from the first one on.

namespace crl {

/// Precompiles the layer that follows `layers`. The data is empty if its headers have errors.
std::string precompileLayer(const Frontend& frontend, llvm::ArrayRef<llvm::StringRef> layers);

/// Parses and analyses a unit; the data is its `UnitOutcome`. Layers that are not precompiled are
/// read as text, to the same effect.
std::string lintUnit(const Unit& unit, const Frontend& frontend,
                     llvm::ArrayRef<llvm::StringRef> layers, const AnalysisOptions& options);

}  // namespace crl
