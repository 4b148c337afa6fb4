#pragma once

#include <map>

#include "frontend/thread/types.h"
#include "symbolic/memory.h"

namespace crl {

/// Tells which object a pointer leads to, by where it comes from.
class Origins {
 public:
  Origins(Run& run, Memory& memory, const Types& types, const clang::ASTContext& context)
      : run_(run), memory_(memory), types_(types), context_(context) {}

  /// The address of a new buffer, which no-alias keeps apart from all others.
  Term declareBuffer(std::string name, clang::QualType element);
  /// Notes what an object holds, since links between such elements lead into it.
  void noteElements(Term address, clang::QualType type);

  /// `bits`, read as a pointer. They stay as they are if their origin is not known.
  Term asPointer(Term bits, clang::QualType pointee, const clang::Expr* source);
  /// The same on the host, for bits that have been read as a pointer before.
  Term asKnownPointer(Term bits) const;

  /// Joins the objects that turned out to be one, and names no-alias for the stores that rest on
  /// it. The kernel's run must have ended, and the model must have its sites.
  void settle();

 private:
  /// The pointers that were read from one place, or from one member of a table's entries.
  struct Pointee {
    const void* holder;  ///< The object or the argument that they were read from.
    const clang::FieldDecl* member;
    Terms selectors;  ///< Where, in bytes, and then the selectors of the holder.
    int object;
    bool isTable;
    bool mayBeLinks;
  };

  Term linkTo(Term bits, Term source, clang::QualType node);
  Term loadedPointer(Term bits, Term source, clang::QualType pointee,
                     const clang::Expr* expression);
  void joinEntriesToTable(const Pointee& table);
  void letLinksCoincide(const Pointee& table);
  void nameNoAlias(bool hasUnknownPointer);

  Run& run_;
  Memory& memory_;
  const Types& types_;
  const clang::ASTContext& context_;
  llvm::DenseMap<Term, Term> onHost_;
  std::vector<Pointee> pointees_;
  std::map<std::tuple<const void*, Terms, bool>, std::size_t> numbers_;  ///< In `pointees_`.
  std::map<int, const clang::RecordDecl*> elements_;  ///< Of the objects that need no selectors.
  Term absolute_;                                     ///< Address 0.
};

}  // namespace crl
