#include "project/setup/toolchain.h"

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/OffloadArch.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "project/setup/prelude.h"

namespace crl {
namespace {

using llvm::StringRef;

constexpr StringRef kLibraryPrefixes[] = {
    "_GLIBCXX_",   "_LIBCPP_",     "__CUDA_",      "__CUDACC",    "_CG_",
    "_CCCL_",      "CCCL_",        "_LIBCUDACXX_", "LIBCUDACXX_", "CUB_",
    "THRUST_",     "CUDA_NO_HALF", "CUDA_API_",    "CUDA_FORCE_", "CUDA_ENABLE_DEPRECATED",
    "_FILE_OFFSET"};

const char* const kFixedFlags[] = {
    "-x", "cuda", "--cuda-device-only", "-fsyntax-only", "-ferror-limit=0",
    // Also turns off the warnings that are errors by default, such as narrowing in braces.
    "-Wno-everything", "-fno-spell-checking", "-fgpu-rdc",
    // The driver insists on a whole Toolkit, so it is told what it would have found in one.
    "-nocudainc", "-nocudalib", "--cuda-path=/dev/null", "--cuda-feature=+ptx88", "-Xclang",
    "-target-sdk-version=12.9"};

/// What makes Clang define the macros that nvcc does. It knows fewer architectures, and no family.
std::vector<std::string> flagsFor(Architecture architecture) {
  constexpr Architecture kOldest{50};
  Architecture known = std::max(architecture, kOldest);
  while (!clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(nameOf(known))))
    known = {known.number - (known.features == Architecture::Features::Portable ? 1 : 0)};
  std::vector<std::string> flags{"--cuda-gpu-arch=" + nameOf(known)};
  if (known == architecture && known.features == Architecture::Features::Portable) return flags;
  for (const auto& [name, value] : macrosOf(architecture))
    llvm::append_values(flags, "-U" + name, "-D" + name + "=" + std::to_string(value));
  return flags;
}

std::vector<std::string> systemHeaderFlags(const Toolkit& toolkit) {
  std::vector<std::string> words{"-isystem", toolkit.own.compatibilityDir, "-isystem",
                                 toolkit.includeDirs.front() + "/cccl"};
  for (const std::string& directory : toolkit.includeDirs) {
    // Ahead of the C++ library, /usr/include would break its #include_next.
    if (directory != "/usr/include") llvm::append_values(words, "-isystem", directory);
  }
  const std::string& bundle = toolkit.own.bundleDir;
  if (bundle.empty()) return words;
  // The machine's own C and C++ headers may be missing, or too old or too new for the Toolkit.
  llvm::append_values(words, "--no-default-config", "-resource-dir=" + bundle + "/clang",
                      "--sysroot=" + bundle + "/sysroot");
  for (const char* part : {"/c++", "/c++/x86_64-conda-linux-gnu", "/c++/backward"})
    llvm::append_values(words, "-stdlib++-isystem", bundle + part);
  // Its other libraries are still found.
  for (const char* directory :
       {"/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"})
    llvm::append_values(words, "-idirafter", directory);
  return words;
}

/// The Toolkit's libraries need C++17, which reads older code too.
std::string chooseStandard(StringRef given) {
  const StringRef year = given.rsplit("++").second;
  if (year == "20" || year == "2a") return "gnu++20";
  return year.starts_with("2") ? "gnu++23" : "gnu++17";
}

}  // namespace

bool configuresLibraries(StringRef macro) {
  return llvm::any_of(kLibraryPrefixes, [&](StringRef start) { return macro.starts_with(start); });
}

Dialect Toolchain::extractDialect(CompileFlags& flags) const {
  Dialect dialect{{std::begin(kFixedFlags), std::end(kFixedFlags)}};
  std::vector<std::string>& words = dialect.driverFlags;
  std::vector<Architecture>& named = flags.architectures;
  llvm::sort(named);
  named.erase(llvm::unique(named), named.end());
  llvm::append_range(words,
                     flagsFor(usualOf(named.empty() ? currentArchitectures().vec() : named)));
  words.push_back("-std=" + chooseStandard(flags.standard));
  llvm::append_range(words, flags.language);
  llvm::append_range(words, systemHeaderFlags(toolkit_));
  std::erase_if(flags.macros, [&](StringRef flag) {
    const StringRef name = flag.drop_front(2).split('=').first;
    if (name == "__NVCC__" || name == "__CUDACC__" || name == "__CUDA_ARCH__") return true;
    if (configuresLibraries(name)) words.push_back(flag.str());
    return configuresLibraries(name);
  });
  if (!named.empty()) llvm::append_values(flags.macros, "-U__CUDA_ARCH_LIST__", listFlagOf(named));
  const auto isSystemDir = [&](StringRef directory) {
    if (directory.ends_with("/cccl")) directory = llvm::sys::path::parent_path(directory);
    return directory == "/usr/include" || directory == "/usr/local/include" ||
           isToolkitIncludeDir(directory) || llvm::is_contained(toolkit_.includeDirs, directory);
  };
  std::erase_if(flags.includeDirs, isSystemDir);
  std::erase_if(flags.thirdPartyDirs, isSystemDir);
  return dialect;
}

llvm::Expected<const Frontend&> Toolchain::frontendFor(const Dialect& dialect) {
  if (const auto known = frontends_.find(dialect); known != frontends_.end()) return known->second;
  std::vector<const char*> words{CRL_CLANG_PATH};
  for (const std::string& flag : dialect.driverFlags) words.push_back(flag.c_str());
  // Both would otherwise vary with the current directory, and with them every cache key.
  llvm::append_values(words, "-fuse-cuid=none", "-ffile-compilation-dir=/", "/dev/null");

  Frontend frontend;
  clang::DiagnosticOptions diagnosticOptions;
  clang::TextDiagnosticBuffer diagnostics;
  clang::CreateInvocationOptions options;
  options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), diagnosticOptions, &diagnostics, /*ShouldOwnClient=*/false);
  options.CC1Args = &frontend.arguments;
  const auto invocation = clang::createInvocation(words, options);
  if (diagnostics.err_begin() != diagnostics.err_end() || !invocation) {
    return llvm::createStringError("Clang rejects the compiler flags: " +
                                   (diagnostics.err_begin() == diagnostics.err_end()
                                        ? llvm::join(dialect.driverFlags, " ")
                                        : diagnostics.err_begin()->second));
  }
  frontend.arguments.pop_back();
  auto entries = invocation->getHeaderSearchOpts().UserEntries;
  std::ranges::stable_partition(
      entries, [](const auto& entry) { return entry.Group != clang::frontend::After; });
  for (const auto& entry : entries) {
    if (!llvm::is_contained(frontend.systemDirs, entry.Path)) {
      frontend.systemDirs.push_back(entry.Path);
    }
  }
  return frontends_.emplace(dialect, std::move(frontend)).first->second;
}

std::vector<std::string> Toolchain::commandFor(const Unit& unit) {
  std::vector<std::string> words{CRL_CLANG_PATH};
  llvm::append_range(words, unit.dialect.driverFlags);
  llvm::append_range(words, unit.flags.macros);
  llvm::append_range(words, includeFlags(unit.flags));
  // The first keeps quiet about host code that only nvcc takes.
  llvm::append_values(words, "-fgpu-defer-diag", kDropsRemovedAsserts.str(), "-include",
                      kDialectHeader.str());
  for (const std::string& header : unit.flags.forcedIncludes) {
    llvm::append_values(words, "-include", header);
  }
  words.push_back(unit.path);
  return words;
}

std::vector<std::string> includeFlags(const CompileFlags& flags) {
  std::vector<std::string> words;
  for (const std::string& directory : flags.quoteDirs) words.push_back("-iquote" + directory);
  for (const std::string& directory : flags.includeDirs) words.push_back("-I" + directory);
  for (const std::string& directory : flags.thirdPartyDirs) words.push_back("-I" + directory);
  return words;
}

}  // namespace crl
