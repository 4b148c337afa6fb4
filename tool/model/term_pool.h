#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <deque>

#include "model/term.h"

namespace crl {

/// Owns terms and symbols, which live as long as it does.
class TermPool {
 public:
  TermPool();
  TermPool(const TermPool&) = delete;
  TermPool& operator=(const TermPool&) = delete;

  Term constant(std::int64_t value);
  Term boolean(bool value) const { return value ? true_ : false_; }

  const Symbol* declare(Symbol symbol);
  Term apply(const Symbol* symbol, llvm::ArrayRef<Term> arguments = {});
  Term variable(Symbol symbol) { return apply(declare(std::move(symbol))); }

  /// Applies the pure function of this name, which is declared with `range` on first use.
  Term operation(llvm::StringRef name, llvm::ArrayRef<Term> arguments, Interval range = {});

  /// Makes a node as given, with no folding.
  Term intern(Op op, llvm::ArrayRef<Term> operands, std::int64_t value = 0,
              llvm::ArrayRef<std::int64_t> coefficients = {}, const Symbol* symbol = nullptr);

  std::size_t size() const { return nodes_.size(); }

 private:
  struct SameStructure : llvm::DenseMapInfo<const Node*> {
    static unsigned getHashValue(const Node* node) { return node->hash; }
    static bool isEqual(const Node* a, const Node* b);
  };

  llvm::BumpPtrAllocator memory_;
  llvm::DenseSet<const Node*, SameStructure> nodes_;
  std::deque<Symbol> symbols_;
  llvm::StringMap<const Symbol*> operations_;
  Term false_;
  Term true_;
};

}  // namespace crl
