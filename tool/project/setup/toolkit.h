#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace crl {

/// The headers that stand behind every parse. Linting needs no other part of the Toolkit.
struct Toolkit {
  std::string includeDir;
  std::string compatibilityDir;  ///< Our own headers, which lie beside the executable.
};

/// Looks in `cudaPath` if that is given, and else in the usual places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef cudaPath);

/// Whether a directory holds the headers of any Toolkit.
bool isToolkitIncludeDir(llvm::StringRef directory);

}  // namespace crl
