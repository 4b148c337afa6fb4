#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

#include "project/setup/toolkit.h"
#include "project/setup/unit.h"

namespace crl {

/// What Clang's driver makes of a dialect.
struct Frontend {
  std::vector<std::string> arguments;  ///< For cc1, without an input.
  std::vector<std::string> systemDirs;
};

/// Knows how to make Clang read code that was written for nvcc.
class Toolchain {
 public:
  explicit Toolchain(Toolkit toolkit) : toolkit_(std::move(toolkit)) {}

  /// Moves out of `flags` what bears on system headers, and drops their directories from it.
  Dialect extractDialect(CompileFlags& flags) const;

  /// Runs the driver once for each dialect. The result lives as long as the toolchain.
  llvm::Expected<const Frontend&> frontendFor(const Dialect& dialect);

  /// A command with which Clang itself parses the unit.
  static std::vector<std::string> commandFor(const Unit& unit);

 private:
  Toolkit toolkit_;
  std::map<Dialect, Frontend> frontends_;
};

/// Whether a macro of this name may change what the Toolkit's or the C++ library's headers declare.
bool configuresLibraries(llvm::StringRef macro);

/// The -iquote and -I flags. Third-party directories become -I, so that their code can be inlined.
std::vector<std::string> includeFlags(const CompileFlags& flags);

}  // namespace crl
