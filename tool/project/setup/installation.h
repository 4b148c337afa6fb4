#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace crl {

/// The program's own files. They lie around its `bin`, in the build tree as when installed.
struct Installation {
  std::string prefix;
  std::string compatibilityDir;  ///< Our headers.
  std::string pagesDir;          ///< Holds `docs` and `rules`.
  /// Of a portable build: holds the headers of Clang and of the C and C++ libraries. Else empty.
  std::string bundleDir;
};

llvm::Expected<Installation> findInstallation();

}  // namespace crl
