#include "project/setup/toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>

#include <vector>

#include "files/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
using llvm::sys::path::parent_path;

constexpr StringRef kPackages =
    "the headers come with NVIDIA's cuda-toolkit package, Debian's nvidia-cuda-dev (non-free), or "
    "conda-forge's cuda-nvcc";

/// conda, and NVIDIA's own packages, keep the headers under targets/.
std::string includeDirOf(const std::string& root) {
  const bool isArm = StringRef(llvm::sys::getProcessTriple()).starts_with("aarch64");
  const std::string target = isArm ? "/targets/sbsa-linux" : "/targets/x86_64-linux";
  for (const std::string& directory : {root + "/include", root + target + "/include"}) {
    if (isToolkitIncludeDir(directory)) return realPath(directory);
  }
  return "";
}

std::vector<std::string> usualRoots() {
  std::vector<std::string> roots;
  const auto addVariable = [&](StringRef name) {
    const auto value = llvm::sys::Process::GetEnv(name);
    if (value && !value->empty()) roots.push_back(*value);
  };
  addVariable("CUDA_HOME");
  addVariable("CUDA_PATH");
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc")) {
    roots.push_back(parent_path(parent_path(realPath(*nvcc))).str());
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  addVariable("CONDA_PREFIX");
  roots.emplace_back("/usr");
  return roots;
}

}  // namespace

bool isToolkitIncludeDir(StringRef directory) {
  return llvm::sys::fs::exists(directory + "/cuda_runtime.h") &&
         llvm::sys::fs::exists(directory + "/crt/host_config.h");
}

llvm::Expected<Toolkit> findToolkit(StringRef cudaPath) {
  const std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  Toolkit toolkit;
  toolkit.compatibilityDir =
      (parent_path(parent_path(executable)) + "/share/cuda-race-lint/include").str();
  if (!llvm::sys::fs::is_directory(toolkit.compatibilityDir)) {
    return llvm::createStringError("the installation is incomplete: '" + toolkit.compatibilityDir +
                                   "' is missing");
  }
  for (const std::string& root : cudaPath.empty() ? usualRoots() : std::vector{cudaPath.str()}) {
    toolkit.includeDir = includeDirOf(root);
    if (!toolkit.includeDir.empty()) return toolkit;
  }
  if (!cudaPath.empty()) {
    return llvm::createStringError("--cuda-path '" + cudaPath +
                                   "' holds no include/cuda_runtime.h and include/crt; " +
                                   kPackages);
  }
  return llvm::createStringError("no CUDA Toolkit was found; pass --cuda-path or set CUDA_HOME; " +
                                 kPackages);
}

}  // namespace crl
