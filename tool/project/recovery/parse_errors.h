#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>
#include <vector>

#include "project/recovery/parse_log.h"

namespace clang {
class Stmt;
}  // namespace clang

namespace crl {

/// The function as it is written: itself, or the template that it is an instance of.
const clang::FunctionDecl& patternOf(const clang::FunctionDecl& function);

/// Finds the code that errors have broken. Clang reports a faulty declaration once; what uses it is
/// left out of the AST in silence, and shows only in the tokens.
class ParseErrors {
 public:
  ParseErrors(const ParseLog& log, const clang::SourceManager& sources);

  /// Empty unless the parser saw both ends.
  llvm::ArrayRef<SeenToken> tokensOf(clang::SourceRange range) const;

  /// The statements of a function that were dropped, and its expressions that hold an error.
  const std::vector<clang::SourceRange>& brokenPartsOf(const clang::FunctionDecl& function) {
    return factsOf(function).brokenParts;
  }

  /// The user's functions that a kernel may run, itself first. Unless `isInstantiated`, a call
  /// that depends on a template's parameters may go to any candidate.
  std::vector<const clang::FunctionDecl*> reachedBy(const clang::FunctionDecl& kernel,
                                                    bool isInstantiated);

  /// The first error in a function or in its template.
  std::optional<ParseLog::Error> errorIn(const clang::FunctionDecl& function);

 private:
  struct Facts {
    std::vector<const clang::FunctionDecl*> callees;
    std::vector<const clang::FunctionDecl*> candidates;
    std::vector<clang::SourceRange> brokenParts;
  };

  const Facts& factsOf(const clang::FunctionDecl& function);
  void findDropped(const clang::Stmt& statement, std::vector<clang::SourceRange>& dropped) const;

  const ParseLog& log_;
  const clang::SourceManager& sources_;
  llvm::DenseMap<clang::SourceLocation, const SeenToken*> tokenAt_;
  llvm::DenseMap<const clang::FunctionDecl*, const ParseLog::Error*> errors_;
  std::map<const clang::FunctionDecl*, Facts> facts_;
};

}  // namespace crl
