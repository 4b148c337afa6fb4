#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>
#include <vector>

#include "project/unit_outcome.h"

namespace clang {
class FunctionDecl;
class SourceManager;
}  // namespace clang

namespace crl {

struct Unit;

/// What happened during one parse, apart from the AST that it built.
struct ParseLog {
  struct Error {
    clang::SourceLocation location;
    std::string message;
    std::string undeclaredName;
    const clang::FunctionDecl* function = nullptr;  ///< Whose body was being built.
    bool losesFile = false;                         ///< A whole file could not be read.
  };
  struct MissingHeader {
    clang::SourceLocation location;
    std::string name;
  };

  std::vector<Error> errors;
  std::vector<MissingHeader> missingHeaders;
  std::vector<clang::SourceRange> inactiveRanges;
  std::vector<clang::FileID> userFiles;
  std::vector<const clang::FunctionDecl*> kernels;  ///< Definitions, and their instantiations.
  bool hasDeclarations = false;                     ///< The user's code has a valid one.
};

/// Adds to the reports on a unit's kernels all that its parse lost, with cause and remedy.
UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels);

}  // namespace crl
