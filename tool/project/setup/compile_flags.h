#pragma once

#include <llvm/Support/Error.h>

#include <compare>
#include <string>
#include <vector>

#include "files/flag_list.h"
#include "project/setup/architecture.h"

namespace crl {

/// What a command line says about how to parse a file. Paths are absolute.
struct CompileFlags {
  std::vector<std::string> quoteDirs;
  std::vector<std::string> includeDirs;
  std::vector<std::string> thirdPartyDirs;  ///< From -isystem.
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> macros;          ///< Each is -DNAME, -DNAME=VALUE or -UNAME.
  std::vector<std::string> language;        ///< Other flags that change the language, for Clang.
  std::vector<Architecture> architectures;  ///< Empty if the build leaves them open.
  std::string standard;
  bool leavesArchitectureOpen = false;  ///< By `native`, which may be any.
  bool saysCuda = false;                ///< By -x.

  auto operator<=>(const CompileFlags&) const = default;
};

/// nvcc splits values at commas; other compilers do not.
enum class FlagStyle : bool { Clang, Nvcc };

/// Adds to `flags` what `list` says, in nvcc's or Clang's spelling, and ignores all that does not
/// bear on parsing. Response files are read; nothing is run.
llvm::Error parseFlags(const FlagList& list, FlagStyle style, CompileFlags& flags);

/// Whether a -D or a -U names the macro.
bool setsOrClears(const CompileFlags& flags, llvm::StringRef macro);

}  // namespace crl
