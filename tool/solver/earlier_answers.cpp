#include "solver/earlier_answers.h"

#include <llvm/ADT/STLExtras.h>

namespace crl {

QueryShape::QueryShape(const Query& query) {
  const std::int64_t core = add(query.core);
  const std::int64_t rest = add(query.rest);
  llvm::append_values(words_, core, rest);
}

llvm::StringRef QueryShape::key() const {
  return {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(std::int64_t)};
}

std::int64_t QueryShape::add(Term term) {
  if (const auto known = numbers_.find(term.node()); known != numbers_.end()) return known->second;
  llvm::SmallVector<std::int64_t, 16> operands;
  for (const Term operand : term->operands) operands.push_back(add(operand));
  llvm::append_values(words_, static_cast<std::int64_t>(term->op), std::ssize(operands));
  llvm::append_range(words_, operands);
  llvm::append_range(words_, term->coefficients);
  words_.push_back(term->value);
  if (const Symbol* symbol = term->symbol) {
    const std::int64_t number = numbers_.try_emplace(symbol, numbers_.size()).first->second;
    llvm::append_values(words_, number, static_cast<std::int64_t>(symbol->role), term->traits,
                        symbol->range.low, symbol->range.high);
  }
  if (term.is(Op::Apply) || term.is(Op::Least)) unknowns_.push_back(term);
  return numbers_.try_emplace(term.node(), numbers_.size()).first->second;
}

std::optional<EarlierAnswers::Answer> EarlierAnswers::find(const QueryShape& shape) const {
  const auto found = answers_.find(shape.key());
  if (found == answers_.end()) return std::nullopt;
  Answer answer{found->second.outcome, found->second.wastedWork};
  for (const auto [unknown, value] : llvm::zip(shape.unknowns(), found->second.values)) {
    if (value) answer.solution.set(unknown, *value);
  }
  return answer;
}

void EarlierAnswers::add(const QueryShape& shape, Answer answer) {
  Entry& entry = answers_[shape.key()] = {answer.outcome, answer.wastedWork, {}};
  if (answer.outcome != Outcome::Possible) return;
  for (const Term unknown : shape.unknowns())
    entry.values.push_back(answer.solution.exactly(unknown));
}

}  // namespace crl
