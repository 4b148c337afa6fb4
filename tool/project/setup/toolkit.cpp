#include "project/setup/toolkit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>

#include "files/paths.h"

namespace crl {
namespace {

using llvm::StringRef;
using llvm::sys::path::parent_path;
using Paths = std::vector<std::string>;
namespace fs = llvm::sys::fs;

constexpr StringRef kRuntimeHeader = "/cuda_runtime.h";
constexpr StringRef kCompilerHeader = "/crt/host_config.h";

std::string variable(StringRef name) { return llvm::sys::Process::GetEnv(name).value_or(""); }

/// In order of name.
Paths foldersIn(const std::string& directory, StringRef start = "") {
  Paths folders;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end && !error;
       entry.increment(error)) {
    if (llvm::sys::path::filename(entry->path()).starts_with(start))
      folders.push_back(entry->path());
  }
  llvm::sort(folders);
  return folders;
}

/// From CUDA 13 on, NVIDIA's pip packages share one folder. Before, each has its own.
Paths includeDirsOfPip(const std::string& sitePackages) {
  const std::string nvidia = sitePackages + "/nvidia";
  const Paths packages = foldersIn(nvidia);
  for (const std::string& package : llvm::reverse(packages)) {
    if (isToolkitIncludeDir(package + "/include")) return {realPath(package + "/include")};
  }
  if (!fs::exists(nvidia + "/cuda_runtime/include" + kRuntimeHeader) ||
      !fs::exists(nvidia + "/cuda_nvcc/include" + kCompilerHeader)) {
    return {};
  }
  Paths directories{realPath(nvidia + "/cuda_runtime/include")};
  for (const std::string& package : packages) {
    const std::string directory = realPath(package + "/include");
    if (directory != directories.front() && fs::is_directory(directory))
      directories.push_back(directory);
  }
  return directories;
}

/// `root` is a Toolkit, a conda environment, or a folder of Python packages.
Paths includeDirsOf(const std::string& root) {
  const bool isArm = StringRef(llvm::sys::getProcessTriple()).starts_with("aarch64");
  const std::string target = isArm ? "/targets/sbsa-linux" : "/targets/x86_64-linux";
  for (const std::string& directory : {root + "/include", root + target + "/include"}) {
    if (isToolkitIncludeDir(directory)) return {realPath(directory)};
  }
  return includeDirsOfPip(root);
}

/// Where the command that `howToGetHeaders` names puts them.
std::string downloadFolder() {
  const std::string data = variable("XDG_DATA_HOME");
  return (data.empty() ? variable("HOME") + "/.local/share" : data) + "/cuda-race-lint/toolkit";
}

void addSitePackages(const std::string& prefix, Paths& roots) {
  if (prefix.empty()) return;
  for (const std::string& python : foldersIn(prefix + "/lib", "python3"))
    llvm::append_values(roots, python + "/site-packages", python + "/dist-packages");
}

/// The folder above the `bin` that has a program; or empty.
std::string prefixOfProgram(StringRef name, bool followsLinks) {
  const auto program = llvm::sys::findProgramByName(name);
  if (!program) return "";
  return parent_path(parent_path(followsLinks ? realPath(*program) : *program)).str();
}

/// Whole Toolkits come first, since they have the headers of cuBLAS and the other libraries too.
Paths usualRoots(const Installation& own) {
  Paths roots{variable("CUDA_HOME"),
              variable("CUDA_PATH"),
              prefixOfProgram("nvcc", /*followsLinks=*/true),
              "/usr/local/cuda",
              "/opt/cuda",
              variable("CONDA_PREFIX"),
              "/usr",
              own.prefix,
              parent_path(own.prefix).str()};  // The wheel lies among the Python packages.
  const std::string pythonPath = variable("PYTHONPATH");
  for (const StringRef path : llvm::split(pythonPath, ':')) roots.push_back(path.str());
  for (const std::string& prefix : {variable("VIRTUAL_ENV"), variable("CONDA_PREFIX"),
                                    prefixOfProgram("python3", /*followsLinks=*/false),
                                    variable("HOME") + "/.local", std::string("/usr/local")}) {
    addSitePackages(prefix, roots);
  }
  roots.push_back(downloadFolder());
  llvm::erase(roots, "");
  return roots;
}

/// One command that needs no root, for a client that the machine has.
std::string howToGetHeaders() {
  std::string folder = "'";
  for (const char letter : downloadFolder())
    folder += letter == '\'' ? "'\\''" : std::string(1, letter);
  folder += "'";
  for (const StringRef client : {"micromamba", "mamba", "conda"}) {
    if (!llvm::sys::findProgramByName(client)) continue;
    return client.str() + " create -y -p " + folder +
           " -c conda-forge cuda-version=13 cuda-cudart-dev cuda-crt cuda-cccl";
  }
  return "python3 -m pip install --target " + folder +
         " nvidia-cuda-runtime~=13.0.0 nvidia-cuda-crt~=13.0.0 nvidia-cuda-cccl~=13.0.0";
}

}  // namespace

bool isToolkitIncludeDir(StringRef directory) {
  return fs::exists(directory + kRuntimeHeader) && fs::exists(directory + kCompilerHeader);
}

llvm::Expected<Toolkit> findToolkit(StringRef cudaPath) {
  llvm::Expected<Installation> own = findInstallation();
  if (!own) return own.takeError();
  Paths roots = cudaPath.empty() ? usualRoots(*own) : Paths{cudaPath.str()};
  addSitePackages(cudaPath.str(), roots);
  for (const std::string& root : roots) {
    if (Paths directories = includeDirsOf(root); !directories.empty())
      return Toolkit{std::move(directories), std::move(*own)};
  }
  if (!cudaPath.empty()) {
    return llvm::createStringError(
        "--cuda-path '" + cudaPath +
        "' holds no include/cuda_runtime.h and include/crt; the headers come with NVIDIA's "
        "cuda-toolkit package, Debian's nvidia-cuda-dev (non-free), or conda-forge's cuda-nvcc");
  }
  return llvm::createStringError(
      "no CUDA Toolkit was found; pass --cuda-path, set CUDA_HOME, or get its headers with: " +
      howToGetHeaders());
}

}  // namespace crl
