#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "project/setup/installation.h"

namespace crl {

/// The headers that stand behind every parse. Linting needs no other part of the Toolkit.
struct Toolkit {
  std::vector<std::string> includeDirs;  ///< Only the pip packages of CUDA 12 have several.
  Installation own;
};

/// Looks in `cudaPath` if that is given, and else in the usual places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef cudaPath);

/// Whether a directory holds the headers of any Toolkit.
bool isToolkitIncludeDir(llvm::StringRef directory);

}  // namespace crl
