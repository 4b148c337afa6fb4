#pragma once

#include <llvm/ADT/StringMap.h>

#include <vector>

#include "model/logic.h"
#include "solver/outcome.h"
#include "solver/query.h"
#include "solver/valuation.h"

namespace crl {

/// A query up to the names of its symbols, and apart from the pool of its terms.
class QueryShape {
 public:
  explicit QueryShape(const Query& query);

  llvm::StringRef key() const;
  /// The terms that a solution gives values to. Equal shapes list them in the same order.
  llvm::ArrayRef<Term> unknowns() const { return unknowns_; }

 private:
  std::int64_t add(Term term);

  std::vector<std::int64_t> words_;
  llvm::DenseMap<const void*, std::int64_t> numbers_;  ///< Of terms and symbols.
  Terms unknowns_;
};

/// The instances of a template pose many of the same queries, each in terms of its own.
class EarlierAnswers {
 public:
  struct Answer {
    Outcome outcome = Outcome::Unknown;
    std::int64_t wastedWork = 0;
    Valuation solution;
  };

  std::optional<Answer> find(const QueryShape& shape) const;
  void add(const QueryShape& shape, Answer answer);
  void clear() { answers_.clear(); }

 private:
  struct Entry {
    Outcome outcome;
    std::int64_t wastedWork;
    std::vector<Valuation::Number> values;
  };

  llvm::StringMap<Entry> answers_;
};

}  // namespace crl
