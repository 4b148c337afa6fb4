#pragma once

#include <clang/Basic/SourceLocation.h>

#include <optional>
#include <string>
#include <vector>

#include "model/location.h"

namespace clang {
class Decl;
class FunctionDecl;
class SourceManager;
}  // namespace clang

namespace crl {

struct MissingHeader {
  Location location;
  std::string name;
};

/// What happened during one parse, apart from the AST that it built.
struct ParseLog {
  struct Error {
    clang::SourceLocation location;
    std::string message;
    std::string undeclaredName;
    const clang::FunctionDecl* function = nullptr;  ///< Whose body was being built.
    bool losesFile = false;                         ///< A whole file could not be read.
  };

  std::vector<Error> errors;
  std::vector<MissingHeader> missingHeaders;
  std::vector<clang::SourceRange> inactiveRanges;  ///< In the user's files.
  std::vector<clang::FileID> userFiles;
  std::vector<clang::Decl*> declarations;     ///< The user's, at the top level.
  std::vector<clang::FunctionDecl*> kernels;  ///< Definitions, and their instantiations.
  bool hasClashWithLibrary = false;  ///< An error came from a name that a system header took too.
};

/// Where the code at `location` is written. The file is empty if it is not on disk.
Location locate(clang::SourceLocation location, const clang::SourceManager& sources);

/// The directive with which an inactive range starts, such as "#ifdef NAME".
std::string directiveOf(clang::SourceRange inactive, const clang::SourceManager& sources);

/// The flag that would switch on what a directive leaves out; or empty.
std::string flagThatEnables(const std::string& directive);

/// The -D flag that would switch on the most code with names that the parse did not know.
std::optional<std::string> guessMissingMacro(const ParseLog& log,
                                             const clang::SourceManager& sources);

}  // namespace crl
