#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/DenseMap.h>

#include "model/term.h"

namespace crl {

/// The denominator is taken to be positive.
struct Fraction {
  Term numerator;
  Term denominator;

  static Fraction whole(Term number);
  bool isWhole() const { return denominator.equals(1); }
  Term roundedDown() const;
  Term roundedUp() const;
  Term truncated() const;
};

/// Floating-point values that are computed from integers, as in `ceil(n / 256.0)`. Sizes are taken
/// to be small enough for that to be exact.
class Fractions {
 public:
  explicit Fractions(const clang::ASTContext& context) : context_(context) {}

  /// `bits` is a number of this type, which may be an integer type too.
  std::optional<Fraction> of(Term bits, clang::QualType type) const;
  void note(Term bits, Fraction value);
  /// Notes the result of `+`, `-`, `*` or `/`.
  void noteOperation(Term result, clang::BinaryOperatorKind kind, Fraction a, Fraction b);

 private:
  const clang::ASTContext& context_;
  llvm::DenseMap<Term, Fraction> known_;
};

}  // namespace crl
