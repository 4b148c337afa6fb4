#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "model/logic.h"

namespace crl {

/// Builds in `pool` a term like `original` over other operands, folding it again.
Term rebuild(TermPool& pool, Term original, llvm::ArrayRef<Term> operands);

/// Replaces terms by terms. It remembers its results, so all replacements come before any use.
class Substitution {
 public:
  Substitution() = default;
  Substitution(Term from, Term to) { replace(from, to); }

  /// Does nothing if `from` is a constant.
  void replace(Term from, Term to);
  Term operator()(Term term);

 private:
  llvm::DenseMap<Term, Term> results_;
  unsigned sharedTraits_ = ~0U;  ///< Those of every replaced term.
  unsigned anyTraits_ = 0;       ///< Those of any, or none if one has none.
  std::uint32_t oldest_ = ~0U;
};

/// Calls `visit` once on each part of `term`, outside in. It returns whether to go deeper.
void walk(Term term, llvm::function_ref<bool(Term)> visit);

/// The parts of `term` that `wanted` accepts, in the order of a walk. Parts without any of
/// `traits` are not searched, unless that is 0.
Terms collect(Term term, unsigned traits, llvm::function_ref<bool(Term)> wanted);
Terms collect(Term term, Role role);
/// Whether `collect` would find any.
bool hasPart(Term term, unsigned traits, llvm::function_ref<bool(Term)> wanted);

/// The applications of symbols in `term`, those among the arguments of others too.
Terms symbolsOf(Term term);
/// The same without those among arguments.
Terms outerSymbolsOf(Term term);
bool contains(Term term, Term part);

}  // namespace crl
