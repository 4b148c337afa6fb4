#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringSet.h>

#include <map>
#include <set>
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

/// A token as the parser got it, with macros expanded. A literal has no text.
struct SeenToken {
  clang::SourceLocation location;
  llvm::StringRef text;
};

/// How nvcc reads an operator that Clang rejects.
enum class OperatorMend : std::uint8_t {
  CountInBytes,    ///< It moves a `void*`.
  PreferDeclared,  ///< A declared one and a built-in one each fit one operand better.
};
/// By where the operator is spelt.
using OperatorMends = std::map<Location, OperatorMend>;

/// What happened during one parse, apart from the AST that it built.
struct ParseLog {
  struct Error {
    clang::SourceLocation location;
    std::string message;
    std::string wantedName;     ///< Of what lacks a declaration, an overload or a definition.
    bool isUndeclared = false;  ///< It lacks all of them.
    const clang::FunctionDecl* function = nullptr;  ///< Whose body was being built.
    bool losesFile = false;                         ///< A whole file could not be read.
    bool isDeliberate = false;  ///< An `#error`, or a `static_assert` that fails.
  };

  std::vector<Error> errors;
  std::vector<MissingHeader> missingHeaders;
  std::vector<clang::SourceRange> inactiveRanges;  ///< In the user's files.
  std::vector<clang::FileID> userFiles;
  std::vector<clang::Decl*> declarations;     ///< The user's, at the top level.
  std::vector<clang::FunctionDecl*> kernels;  ///< Definitions, and their instantiations.
  std::vector<SeenToken> tokens;              ///< Of the user's files. Kept only after errors.
  OperatorMends operatorMends;                ///< For those that have failed.
  /// What broken code names. It is taken at once, since later instances may have guessed arguments.
  llvm::StringSet<> lostNames;
  bool hasLaunch = false;
  bool readsConstantThroughReference = false;  ///< Which Clang takes only in C++23.
  bool hasErrorInRemovedAssertion = false;     ///< In one that NDEBUG would have dropped unread.
  bool hasClashWithLibrary = false;  ///< An error came from a name that a system header took too.
};

/// Where the code at `location` is written. The file is empty if it is not on disk.
Location locate(clang::SourceLocation location, const clang::SourceManager& sources);

/// The user's files on disk that the parse read, by real path. Of one that was read twice, the
/// first time.
std::map<std::string, clang::FileID> userFilesOf(const ParseLog& log,
                                                 const clang::SourceManager& sources);

/// The text of a range whose ends are written in one file.
llvm::StringRef textBetween(clang::SourceRange range, const clang::SourceManager& sources);

/// The directive with which an inactive range starts, such as "#ifdef NAME".
std::string directiveOf(clang::SourceRange inactive, const clang::SourceManager& sources);

/// The macros of which any one would switch on what a directive leaves out.
std::vector<std::string> macrosThatEnable(const std::string& directive);

/// The flag that would switch on what a directive leaves out; or empty.
std::string flagThatEnables(const std::string& directive);

}  // namespace crl
