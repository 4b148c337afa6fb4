#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "project/recovery/parse_log.h"

namespace crl {

struct MacroGuess {
  std::string name;
  bool isInBuildFile = false;
  std::string value;  ///< That a build file gives it, if any.

  std::string flag() const { return "-D" + name + (value.empty() ? "" : "=" + value); }
};

/// The macros that would supply names that the parse missed, the likeliest first.
/// That is one which a build file names, in the directory of `path` or above it.
std::vector<MacroGuess> guessMissingMacros(const ParseLog& log, const clang::SourceManager& sources,
                                           const std::string& path, llvm::vfs::FileSystem& files);

}  // namespace crl
