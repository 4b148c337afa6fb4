#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <deque>
#include <utility>
#include <vector>

#include "model/limits.h"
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

  /// Past its limits a pool still works, but those who build terms should give up.
  bool isExhausted() const {
    return work_ - workBefore_ > limits::kTermWork || nodes_.size() > limits::kTerms;
  }
  void renewWork() { workBefore_ = work_; }
  /// All since the pool was made.
  std::size_t work() const { return work_; }
  /// How often a walk has come to a term.
  std::size_t visits() const { return visits_; }

  /// The parts of one term that a walk has seen. It costs no hashing, and no clearing.
  class Marks {
   public:
    explicit Marks(Term whole);
    Marks(const Marks&) = delete;
    Marks& operator=(const Marks&) = delete;
    ~Marks() { --pool_.openWalks_; }

    /// Returns whether the part is new.
    bool insert(Term part) {
      ++pool_.visits_;
      return std::exchange(lastWalks_[part->age], walk_) != walk_;
    }

   private:
    TermPool& pool_;
    std::uint64_t walk_;
    std::uint64_t* lastWalks_;
  };

 private:
  /// The hash lies beside the pointer, so that a probe seldom has to follow it.
  struct Entry {
    const Node* node;
    unsigned hash;
  };
  struct SameStructure {
    static Entry getEmptyKey() { return {nullptr, 0}; }
    static Entry getTombstoneKey() { return {nullptr, 1}; }
    static unsigned getHashValue(Entry entry) { return entry.hash; }
    static bool isEqual(Entry a, Entry b) {
      return a.hash == b.hash && (a.node == b.node || (a.node != nullptr && b.node != nullptr &&
                                                       areAlike(*a.node, *b.node)));
    }
  };
  static bool areAlike(const Node& a, const Node& b);

  llvm::BumpPtrAllocator memory_;
  llvm::DenseSet<Entry, SameStructure> nodes_;
  std::deque<Symbol> symbols_;
  llvm::StringMap<const Symbol*> operations_;
  std::array<Term, 513> small_;  ///< The constants from 0 on, once made.
  std::size_t work_ = 0;
  std::size_t workBefore_ = 0;
  std::size_t visits_ = 0;
  std::uint64_t walks_ = 0;
  std::size_t openWalks_ = 0;
  /// For each depth at which walks nest, the last one that saw each term.
  std::vector<std::vector<std::uint64_t>> lastWalks_;
  Term false_;
  Term true_;
};

}  // namespace crl
