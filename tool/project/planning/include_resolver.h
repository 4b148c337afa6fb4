#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>
#include <string>

#include "project/scanning/source_scan.h"
#include "project/scanning/source_tree.h"
#include "project/setup/toolchain.h"
#include "project/setup/unit.h"

namespace crl {

/// Follows #include lines without preprocessing, to learn what a file needs before it is parsed.
class IncludeResolver {
 public:
  explicit IncludeResolver(Toolchain& toolchain) : toolchain_(toolchain) {
    for (const llvm::StringRef mark : kKokkosMarks) kernelWords_.insert(mark.str());
  }

  /// Completes `flags` with the directories of `tree` that hold missing headers, and with stand-ins
  /// for well-known libraries that are not there either.
  llvm::Expected<Unit> makeUnit(const std::string& path, CompileFlags flags, SourceTree& tree);

  /// Whether the file has a kernel or Kokkos's device code, be it through a macro of any file that
  /// has been followed.
  bool definesKernels(const std::string& path);

  /// The macros that the unit's device code tests, and that neither its flags nor its files set.
  std::set<std::string> openSwitchesOf(const Unit& unit);

  /// Of each file that has been followed, as it was then.
  const std::map<std::string, std::uint64_t>& hashes() const { return hashes_; }

 private:
  class Walk;
  struct Verdict {
    bool hasKernels = false;
    std::size_t wordsTried = 0;
  };

  const SourceFacts& factsOf(const std::string& path);
  /// The real path of a regular file, or empty.
  const std::string& probe(const std::string& path);

  Toolchain& toolchain_;
  llvm::StringMap<SourceFacts> facts_;
  std::map<std::string, std::uint64_t> hashes_;
  llvm::StringMap<std::string> probed_;
  llvm::StringMap<Verdict> verdicts_;
  std::set<std::string> kernelWords_{"__global__"};
};

}  // namespace crl
