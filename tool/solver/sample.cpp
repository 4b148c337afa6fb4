#include "solver/sample.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "model/arithmetic.h"
#include "model/gpu.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Computes the variables that equations define, and changes the others one at a time.
class Sampler {
 public:
  Sampler(Term condition, llvm::function_ref<std::int64_t(Term)> sizeOf, int trials)
      : sizeOf_(sizeOf), trialsLeft_(trials) {
    for (const Term literal : conjunctsOf(condition)) {
      if (!defines(literal)) conditions_.push_back(literal);
    }
    for (const Term symbol : outerSymbolsOf(condition)) {
      if (!formulas_.contains(symbol))
        free_[symbol] = std::clamp(sizeOf(symbol), symbol->range.low, symbol->range.high);
      addInOrder(symbol, ordered_);
    }
  }

  std::optional<Valuation> run() {
    Terms broken = evaluate();
    while (!broken.empty()) {
      if (llvm::none_of(Terms(broken), [&](Term fault) { return mend(fault, broken); }))
        return std::nullopt;
    }
    return std::move(values_);
  }

 private:
  using Symbols = llvm::SmallSetVector<Term, 16>;

  /// Adds `symbol` after all that its formula needs.
  void addInOrder(Term symbol, Symbols& symbols) const {
    if (symbols.contains(symbol)) return;
    if (const auto inputs = formulaInputs_.find(symbol); inputs != formulaInputs_.end()) {
      for (const Term input : inputs->second) addInOrder(input, symbols);
    }
    symbols.insert(symbol);
  }

  Symbols inputsOf(Term term) const {
    Symbols inputs;
    for (const Term symbol : outerSymbolsOf(term)) addInOrder(symbol, inputs);
    return inputs;
  }

  bool defines(Term literal) {
    if (!literal.is(Op::IsZero)) return false;
    const Polynomial parts(literal[0]);
    for (const auto [name, sign] : llvm::reverse(parts.monomials())) {
      if (!name.is(Op::Apply) || std::abs(sign) != 1 || formulas_.contains(name)) continue;
      const Term formula = name - literal[0] * sign;
      if (inputsOf(formula).contains(name)) continue;
      formulas_[name] = formula;
      formulaInputs_[name] = outerSymbolsOf(formula);
      return true;
    }
    return false;
  }

  /// Gives values to `symbols` alone, and returns those that leave their ranges.
  Terms assign(const Symbols& symbols) {
    values_ = {};
    Terms broken;
    for (const Term symbol : symbols) {
      const Term formula = formulas_.lookup(symbol);
      const Valuation::Number value = formula.exists() ? values_.exactly(formula) : free_[symbol];
      if (!value || !Interval{*value, *value}.within(symbol->range)) broken.push_back(symbol);
      values_.set(symbol, value.value_or(1));
    }
    return broken;
  }

  bool isMended(Term fault, const Symbols& inputs) {
    const Terms outOfRange = assign(inputs);
    return fault.is(Op::Apply) ? !llvm::is_contained(outOfRange, fault)
                               : values_.exactly(fault) == 1;
  }

  /// Returns the conditions that fail, and the variables that leave their ranges.
  Terms evaluate() {
    Terms broken = assign(ordered_);
    llvm::copy_if(conditions_, std::back_inserter(broken),
                  [&](Term literal) { return values_.exactly(literal) != 1; });
    return broken;
  }

  /// A run costs as much as its sizes are large.
  void halveWhileMended(Term input, const Terms& broken) {
    std::int64_t& value = free_[input];
    while (value / 2 >= std::max<std::int64_t>({sizeOf_(input), input->range.low, 1})) {
      const std::int64_t before = std::exchange(value, value / 2);
      if (evaluate() == broken) continue;
      value = before;
      evaluate();
      return;
    }
  }

  /// Looks for one change that leaves fewer faults.
  bool mend(Term fault, Terms& broken) {
    const Symbols inputs = inputsOf(fault);
    constexpr std::int64_t kLarger = -4;  // A negative choice multiplies the variable's size.
    // The values that checks of sizes commonly ask for, the likeliest first.
    llvm::SmallVector<std::int64_t> choices{1, 32, kLarger, 0, 2, 256, 1024, 2048, 32768};
    // `width / heads == 128` says itself how many times larger the width has to be.
    const std::int64_t ratio = fault.is(Op::IsZero) ? -Polynomial(fault[0]).constant() : 0;
    if (ratio > 1 && ratio <= kLargestBlock) choices.push_back(-ratio);
    for (const std::int64_t choice : choices) {
      for (const Term input : inputs) {
        const std::int64_t value = choice < 0 ? sizeOf_(input) * -choice : choice;
        const auto found = free_.find(input);
        if (trialsLeft_ <= 0) return false;
        if (found == free_.end() || found->second == value ||
            !Interval{value, value}.within(input->range)) {
          continue;
        }
        const std::int64_t before = std::exchange(found->second, value);
        --trialsLeft_;
        // Most trials fail at the fault itself, which takes only a few of the variables.
        if (Terms now = isMended(fault, inputs) ? evaluate() : broken; now.size() < broken.size()) {
          broken = std::move(now);
          if (value > kLargestBlock) halveWhileMended(input, broken);
          return true;
        }
        found->second = before;
      }
    }
    return false;
  }

  llvm::function_ref<std::int64_t(Term)> sizeOf_;
  int trialsLeft_;
  Terms conditions_;
  llvm::DenseMap<Term, Term> formulas_;
  llvm::DenseMap<Term, Terms> formulaInputs_;
  llvm::DenseMap<Term, std::int64_t> free_;
  Symbols ordered_;
  Valuation values_;
};

}  // namespace

std::optional<Valuation> sampleNear(Term condition, std::int64_t size, int trials) {
  return sampleNear(condition, [&](Term) { return size; }, trials);
}

std::optional<Valuation> sampleNear(Term condition, llvm::function_ref<std::int64_t(Term)> sizeOf,
                                    int trials) {
  return Sampler(condition, sizeOf, trials).run();
}

}  // namespace crl
