#pragma once

#include <llvm/ADT/StringSet.h>

#include <map>
#include <vector>

#include "project/recovery/parse_errors.h"

namespace crl {

/// The tokens of a simple statement, or of the head of a compound one.
struct Phrase {
  llvm::ArrayRef<SeenToken> tokens;
  bool isBroken = false;  ///< It holds an error, or calls a function that does.

  bool has(llvm::StringRef text) const;
  bool mentions(const llvm::StringSet<>& names) const;
  /// The variables that it declares, assigns or lends out. An element that it stores to is memory.
  llvm::SmallVector<llvm::StringRef> namesWritten() const;
  /// All before its first assignment.
  Phrase target() const;
  bool isCall() const;
  /// It starts with a name in capitals that is not assigned, as the use of a macro does.
  bool isMacro() const;
  bool jumps() const;
};

/// Splits the list that follows an opening bracket at its outermost commas.
std::vector<Phrase> itemsAfter(llvm::ArrayRef<SeenToken> fromOpening);

/// Follows, by their names, the variables whose values an error has taken away. It reads tokens,
/// since the AST lacks the statements that matter most.
class LostValues {
 public:
  struct Body {
    std::vector<Phrase> phrases;
    llvm::StringSet<> lost;  ///< With those that are lost everywhere.
  };

  /// `lostCallees` are the functions that broken code may call, with any arguments.
  LostValues(const ParseLog& log, ParseErrors& parseErrors, const llvm::StringSet<>& lostCallees);

  /// Of the user's functions, as they are written.
  const std::map<const clang::FunctionDecl*, Body>& bodies() const { return bodies_; }

 private:
  void collect(const clang::Decl& declaration);
  void addBody(const clang::FunctionDecl& function);
  /// Returns whether anything was added.
  bool spreadWithin(const clang::FunctionDecl& function, Body& body);
  bool spreadToCallees(const Phrase& phrase, const Body& caller);

  const ParseLog& log_;
  ParseErrors& parseErrors_;
  std::map<const clang::FunctionDecl*, Body> bodies_;
  std::multimap<llvm::StringRef, const clang::FunctionDecl*> byName_;
  std::vector<const clang::ValueDecl*> globals_;
  llvm::StringSet<> lostEverywhere_;
  llvm::StringSet<> brokenFunctions_;
};

}  // namespace crl
