#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace crl {

/// Compiler flags as they were written in one place.
struct FlagList {
  std::string directory;  ///< That their paths are relative to. Empty for the current one.
  std::vector<std::string> words;
};

/// Splits a command into words at the blanks outside quotes, without expanding anything.
std::vector<std::string> splitCommand(llvm::StringRef command);

}  // namespace crl
