#include "project/setup/installation.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace crl {

llvm::Expected<Installation> findInstallation() {
  using llvm::sys::path::parent_path;
  const std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  const std::string prefix = parent_path(parent_path(executable)).rtrim('/').str();
  Installation found{prefix, prefix + "/share/cuda-race-lint/include",
                     prefix + "/share/doc/cuda-race-lint",
                     CRL_PORTABLE ? prefix + "/lib/cuda-race-lint" : ""};
  for (const std::string& folder : {found.compatibilityDir, found.bundleDir}) {
    if (!folder.empty() && !llvm::sys::fs::is_directory(folder))
      return llvm::createStringError("the installation is incomplete: '" + folder + "' is missing");
  }
  return found;
}

}  // namespace crl
