#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "solver/integer_system.h"
#include "solver/linear_solver.h"

namespace crl {
namespace {

/// Solves the inequalities alone, and splits a disjunction only when that solution breaks it. After
/// a refutation it goes back to the last decision that had a part in it.
class CaseSplitter final : public LinearSolver {
 public:
  void clear() override { *this = {}; }

  void add(Term condition) override {
    declare(condition);
    assume(condition, 0);
  }

  llvm::ArrayRef<Term> atoms() const override { return atoms_; }

  Outcome check(Term assumed, std::int64_t& work) override {
    declare(assumed);
    const Mark mark = this->mark();
    assume(assumed, 0);
    work_ = work;
    Reasons reasons = 0;
    const Outcome outcome = search(0, reasons);
    undo(mark);
    work = work_;
    return outcome;
  }

  std::optional<std::int64_t> valueOf(Term atom) override {
    return values_[variables_.lookup(atom)];
  }

 private:
  struct Disjunction {
    Term condition;
    Reasons reasons;
    bool isDecided = false;
  };
  using Mark = std::pair<std::size_t, std::size_t>;

  Mark mark() const { return {system_.rows.size(), disjunctions_.size()}; }
  void undo(Mark mark) {
    system_.rows.resize(mark.first);
    disjunctions_.resize(mark.second);
  }

  /// Gives each monomial of a condition its variable, and each choice its definition.
  void declare(Term condition) {
    if (!condition.isCondition() || !declared_.insert(condition).second) return;
    if (condition.is(Op::And) || condition.is(Op::Or)) {
      for (const Term part : condition->operands) declare(part);
      return;
    }
    const Polynomial parts(condition[0]);
    for (const Monomial& monomial : parts.monomials()) {
      const Term term = monomial.term;
      if (!variables_.try_emplace(term, system_.bounds.size()).second) continue;
      system_.bounds.push_back({term->range});
      if (term.is(Op::Ite) || term.isCondition()) {
        define(term);
      } else {
        atoms_.push_back(term);
      }
    }
  }

  void define(Term choice) {
    TermPool& pool = choice.pool();
    const Term test = choice.isCondition() ? choice : choice[0];
    const Term then = choice.isCondition() ? pool.constant(1) : choice[1];
    const Term otherwise = choice.isCondition() ? pool.constant(0) : choice[2];
    // Folding would move these comparisons back into the choice.
    const auto is = [&](Term value) { return pool.intern(Op::IsZero, choice - value); };
    add((test && is(then)) || (!test && is(otherwise)));
    for (const int sign : {1, -1}) {  // A minimum or a maximum is bounded by both sides.
      if (!isExtreme(choice, sign)) continue;
      for (const Term side : {then, otherwise})
        add(pool.intern(Op::AtMostZero, (choice - side) * sign));
    }
  }

  const Row& rowOf(Term polynomial) {
    const auto [entry, isNew] = rows_.try_emplace(polynomial);
    if (isNew) {
      const Polynomial parts(polynomial);
      Row& row = entry->second;
      row.constant = parts.constant();
      for (const Monomial& m : parts.monomials())
        row.entries.push_back({variables_.lookup(m.term), m.coefficient});
      llvm::sort(row.entries, [](Row::Entry a, Row::Entry b) { return a.variable < b.variable; });
    }
    return entry->second;
  }

  void assume(Term condition, Reasons reasons) {
    if (condition.is(Op::And)) {
      for (const Term part : condition->operands) assume(part, reasons);
    } else if (condition.is(Op::Or) || condition.is(Op::NonZero)) {
      disjunctions_.push_back({condition, reasons});
    } else if (!condition.isTrue()) {
      Row& row = system_.rows.emplace_back(condition.isFalse() ? Row{{}, 1} : rowOf(condition[0]));
      row.isEquation = condition.is(Op::IsZero);
      row.reasons = reasons;
    }
  }

  bool holds(Term condition) {
    const auto part = [&](Term t) { return holds(t); };
    if (condition.is(Op::And)) return llvm::all_of(condition->operands, part);
    if (condition.is(Op::Or)) return llvm::any_of(condition->operands, part);
    const Row& row = rowOf(condition[0]);
    Wide value = row.constant;
    for (const auto [variable, coefficient] : row.entries)
      value += Wide{values_[variable]} * coefficient;
    --work_;
    return condition.is(Op::AtMostZero) ? value <= 0 : (value == 0) == condition.is(Op::IsZero);
  }

  static std::size_t casesOf(Term condition) {
    return condition.is(Op::Or) ? condition->operands.size() : 2;
  }

  void assumeCase(Term condition, std::size_t index, Reasons reasons) {
    if (condition.is(Op::Or)) return assume(condition[index], reasons);
    const Row& nonZero = rowOf(condition[0]);
    Row& row = system_.rows.emplace_back(index == 0 ? nonZero : nonZero.negated());
    ++row.constant;
    row.reasons = reasons;
  }

  /// Those that were split for the last solution are split the same way first, with no solving
  /// between.
  std::optional<std::size_t> remembered() const {
    for (const auto [index, disjunction] : llvm::enumerate(disjunctions_)) {
      if (!disjunction.isDecided && lastChoices_.contains(disjunction.condition)) return index;
    }
    return std::nullopt;
  }

  /// Of those that the solution breaks, the one that was most often refuted, and then the smallest.
  std::optional<std::size_t> broken() {
    std::optional<std::size_t> best;
    const auto rank = [&](std::size_t i) {
      const Term condition = disjunctions_[i].condition;
      return std::pair(-failures_.lookup(condition), casesOf(condition));
    };
    for (const auto [index, disjunction] : llvm::enumerate(disjunctions_)) {
      if (!disjunction.isDecided && (!best || rank(index) < rank(*best)) &&
          !holds(disjunction.condition))
        best = index;
    }
    return best;
  }

  Outcome search(unsigned level, Reasons& reasons) {
    std::optional<std::size_t> next = remembered();
    if (!next) {
      IntegerSystem::Result result = IntegerSystem(system_).solve(work_);
      reasons = result.reasons;
      if (result.outcome == Outcome::Impossible) lastChoices_.clear();
      if (result.outcome != Outcome::Possible) return result.outcome;
      values_ = std::move(result.values);
      next = broken();
      if (!next) return Outcome::Possible;
    }
    disjunctions_[*next].isDecided = true;
    const Outcome outcome = split(disjunctions_[*next], level, reasons);
    disjunctions_[*next].isDecided = false;
    return outcome;
  }

  Outcome split(Disjunction disjunction, unsigned level, Reasons& reasons) {
    // Deeper decisions share the last bit, so it is never cleared for them.
    constexpr unsigned kLastBit = 63;
    const Reasons own = Reasons{1} << std::min(level, kLastBit);
    const Term condition = disjunction.condition;
    const std::size_t first = preferred_.lookup(condition);
    Reasons all = disjunction.reasons;
    for (std::size_t i = 0; i < casesOf(condition); ++i) {
      const std::size_t index = (first + i) % casesOf(condition);
      const Mark before = mark();
      assumeCase(condition, index, own);
      const Outcome outcome = search(level + 1, reasons);
      undo(before);
      if (outcome == Outcome::Possible) {
        preferred_[condition] = index;
        lastChoices_.insert(condition);
      }
      if (outcome != Outcome::Impossible || (reasons & own) == 0) return outcome;
      all |= level > kLastBit ? reasons : reasons & ~own;
    }
    ++failures_[condition];
    reasons = all;
    return Outcome::Impossible;
  }

  IntegerSystem system_;
  std::vector<Disjunction> disjunctions_;
  std::vector<Term> atoms_;
  std::vector<std::int64_t> values_;
  llvm::DenseMap<Term, int> variables_;
  llvm::DenseMap<Term, Row> rows_;
  llvm::DenseSet<Term> declared_;
  llvm::DenseSet<Term> lastChoices_;
  llvm::DenseMap<Term, std::size_t> preferred_;
  llvm::DenseMap<Term, int> failures_;
  std::int64_t work_ = 0;
};

}  // namespace

std::unique_ptr<LinearSolver> makeCaseSplitter() { return std::make_unique<CaseSplitter>(); }

}  // namespace crl
