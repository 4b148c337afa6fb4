#include "symbolic/induction.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/bit.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Enough for a variable that steps through two to four buffers.
constexpr int kLongestPeriod = 4;
/// Such a step is a short expression, and the search substitutes it once for each period.
constexpr unsigned kLargestPeriodicUpdate = 24;

/// `term - start`, with the subtraction moved into choices so that it cancels.
Term increment(Term term, Term start, Term placeholder) {
  const Term difference = term - start;
  const Term choice = Polynomial(difference).part([&](const Monomial& m) {
    return m.term.is(Op::Ite) && m.coefficient == 1 && contains(m.term, placeholder);
  });
  // Both sides of the choice are rebuilt, which is too costly for a large one.
  constexpr unsigned kLargestChoice = 200;
  if (!choice.is(Op::Ite) || choice->size > kLargestChoice) return difference;
  const Term rest = choice - difference;
  return ite(choice[0], increment(choice[1], rest, placeholder),
             increment(choice[2], rest, placeholder));
}

/// Whether data decides only when a step is taken, and not how large it is.
bool isCounting(Term step) {
  if (step.is(Op::Ite)) return isCounting(step[1]) && isCounting(step[2]);
  return !step.has(kData | kPlaceholder) || step.isCondition() ||
         (step.is(Op::Sum) && llvm::all_of(step->operands, isCounting));
}

/// As the `n` of a bubble sort does, which ends an inner loop and then takes one of its indices.
bool boundsOwnSearch(const Carried& part) {
  const auto isBoundedByIt = [&](Term trips) {
    return trips.is(Op::Least) && !trips.has(kData) && contains(trips, part.placeholder);
  };
  return hasPart(part.next, kPlaceholder, isBoundedByIt);
}

/// As the index of a maximum or the ends of a binary search do. Data only chooses among positions
/// that the thread's id gives, so it cannot make the variable anything that it likes.
bool staysInOwnRange(const Carried& part) {
  const auto isLoadedInLoop = [](Term value) {
    return value.is(Op::Apply) && value.has(kData) && value.has(kCounter | kPlaceholder);
  };
  bool isOwn = part.initial.exists() && part.initial.has(kThread | kBlock);
  bool takesData = false;
  walk(part.next, [&](Term value) {
    if (value.is(Op::Ite) || (value.is(Op::Sum) && hasPart(value, kData, isLoadedInLoop)))
      return true;
    if (value.isCondition()) return false;
    takesData |= hasPart(value, kData, isLoadedInLoop);
    isOwn |= value.has(kThread | kBlock);
    return false;
  });
  return part.next.has(kData) && isOwn && !takesData;
}

std::optional<std::int64_t> logarithm(Term value) {
  if (!value.is(Op::Constant) || value->value < 2) return {};
  const auto bits = static_cast<std::uint64_t>(value->value);
  return llvm::has_single_bit(bits) ? std::optional(llvm::countr_zero(bits)) : std::nullopt;
}

class Recurrences {
 public:
  Recurrences(std::vector<Carried>& parts, Term counter)
      : parts_(parts), counter_(counter), pool_(counter.pool()) {
    for (const auto [index, part] : llvm::enumerate(parts))
      uses_.try_emplace(part.placeholder, parts.size()).first->second.set(index);
  }

  void solve() {
    solveExactly();
    solvePeriodic();
    solveExactly();
    summarise();
  }

 private:
  /// The parts whose placeholders `term` holds. Updates share most of their terms, so each is
  /// looked at once.
  llvm::SmallBitVector usesOf(Term term) {
    llvm::SmallBitVector uses(parts_.size());
    if (!term.has(kPlaceholder)) return uses;
    if (const auto known = uses_.find(term); known != uses_.end()) return known->second;
    for (const Term operand : term->operands) {
      if (operand.has(kPlaceholder)) uses |= usesOf(operand);
    }
    return uses_[term] = uses;
  }

  llvm::SmallVector<Carried*, 4> dependenciesOf(Term term) {
    llvm::SmallVector<Carried*, 4> parts;
    const llvm::SmallBitVector uses = usesOf(term);
    for (const unsigned index : uses.set_bits()) parts.push_back(&parts_[index]);
    return parts;
  }

  bool isInvariant(Term term) { return usesOf(term).none() && !contains(term, counter_); }

  static Term placeholderFor(const Carried& part, Term value) {
    return value - (part.start - part.placeholder);
  }

  Term closedForm(const Carried& part) {
    if (usesOf(part.next).none()) {
      const Term previous = Substitution(counter_, counter_ - 1)(part.next);
      return part.initial.exists() ? ite(eq(counter_, 0), part.initial, previous) : previous;
    }
    if (!part.initial.exists()) return {};
    if (const Term step = part.next - part.start; !step.has(kAddress) && usesOf(step).none()) {
      if (isInvariant(step)) return part.initial + step * counter_;
      const auto [growth, first] = splitBy(step, counter_);
      if (!step.has(kData) && isInvariant(growth) && isInvariant(first))
        return part.initial + first * counter_ + growth * div(counter_ * counter_ - counter_, 2);
    }
    if (const auto [factor, rest] = splitBy(part.next, part.placeholder); rest.equals(0)) {
      if (const auto bits = logarithm(factor)) return part.initial * pow2(counter_ * *bits);
    }
    if (part.next.is(Op::Div) && part.next[0] == part.start) {
      if (const auto bits = logarithm(part.next[1]))
        return div(part.initial, pow2(counter_ * *bits));
    }
    if (part.next.is(Op::Mod) && isInvariant(part.next[1]) &&
        isInvariant(part.next[0] - part.start)) {
      const Term later = mod(part.initial + (part.next[0] - part.start) * counter_, part.next[1]);
      const bool inRange = mod(part.initial, part.next[1]) == part.initial;
      return inRange ? later : ite(eq(counter_, 0), part.initial, later);
    }
    return {};
  }

  void solveExactly() {
    for (bool progress = true; progress;) {
      progress = false;
      Substitution known;
      for (const Carried& part : parts_) {
        if (part.closed.exists())
          known.replace(part.placeholder, placeholderFor(part, part.closed));
      }
      for (Carried& part : parts_) {
        if (part.closed.exists()) continue;
        part.next = known(part.next);
        part.closed = closedForm(part);
        progress |= part.closed.exists();
      }
    }
  }

  /// Buffers that are swapped, and indices that take turns.
  void solvePeriodic() {
    llvm::MapVector<Carried*, Terms> values;
    for (Carried& part : parts_) {
      if (!part.closed.exists() && part.initial.exists() &&
          part.next->size <= kLargestPeriodicUpdate && !part.next.has(kData) &&
          !contains(part.next, counter_)) {
        values[&part] = {part.initial};
      }
    }
    for (int period = 1; period <= kLongestPeriod; ++period) {
      Substitution current;
      for (const auto& [part, seen] : values) {
        current.replace(part->placeholder, placeholderFor(*part, seen.back()));
      }
      llvm::SmallSetVector<Carried*, 4> returned;
      for (auto& [part, seen] : values) {
        seen.push_back(current(part->next));
        if (seen.back() == part->initial) returned.insert(part);
      }
      const auto leansOnOthers = [&](const Carried* part) {
        return !llvm::all_of(dependenciesOf(part->next),
                             [&](Carried* p) { return returned.contains(p); });
      };
      for (std::size_t before = 0; before != returned.size();) {
        before = returned.size();
        for (Carried* part : llvm::to_vector(llvm::make_filter_range(returned, leansOnOthers))) {
          returned.remove(part);
        }
      }
      for (Carried* part : returned) {
        if (!part->closed.exists()) part->closed = cycle(llvm::ArrayRef(values[part]).drop_back());
      }
    }
  }

  Term cycle(llvm::ArrayRef<Term> values) const {
    const Term phase = mod(counter_, static_cast<std::int64_t>(values.size()));
    if (values.size() == 2 && !(values[1] - values[0]).has(kAddress)) {
      return values[0] + (values[1] - values[0]) * phase;
    }
    Term result = values.back();
    for (auto i = static_cast<std::int64_t>(values.size()) - 2; i >= 0; --i) {
      result = ite(eq(phase, i), values[i], result);
    }
    return result;
  }

  void summarise() {
    Substitution bound(counter_, pool_.variable({Role::Bound, "i", Interval::atLeast(0)}));
    std::vector<Carried*> open;
    for (Carried& part : parts_) {
      if (part.closed.exists()) continue;
      open.push_back(&part);
      bound.replace(part.placeholder, pool_.variable({Role::Bound, "x"}));
    }
    for (Carried* part : open) {
      Terms arguments{counter_};
      llvm::SmallSetVector<Carried*, 4> inputs;
      inputs.insert(part);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Carried& input = *inputs[i];
        if (input.initial.exists()) arguments.push_back(input.initial);
        arguments.push_back(bound(input.next));
        inputs.insert_range(dependenciesOf(input.next));
      }
      part->exact = false;
      part->closed = opaqueForm(*part, arguments);
    }
  }

  /// A count grows by no more than its largest step, and stops at a limit that is tested first.
  Term capped(Term growth, const Carried& part, Term step) {
    if (!step->range.boundedAbove() || !isCounting(step)) return growth;
    const std::int64_t largest = step->range.high;
    Term steps = step.isCondition() ? step : pool_.boolean(true);
    if (step.is(Op::Ite) && (step[1].equals(0) || step[2].equals(0)))
      steps = step[2].equals(0) ? step[0] : !step[0];
    for (const Term test : conjunctsOf(steps)) {
      if (!test.is(Op::AtMostZero) || !isInvariant(part.start - test[0])) continue;
      const Term room = part.start - test[0] + largest - part.initial;
      return minimum(growth, maximum(room, pool_.constant(0)));
    }
    return minimum(growth, counter_ * largest);
  }

  Term opaqueForm(const Carried& part, const Terms& arguments) {
    const Term step = increment(part.next, part.start, part.placeholder);
    // A running count is bounded in ways that its term does not show, whatever the data.
    const auto traits = static_cast<std::uint16_t>(
        isCounting(step) || boundsOwnSearch(part) || staysInOwnRange(part) ? kApproximate | kUnknown
                                                                           : kApproximate);
    // All threads add up the same numbers, so one's sum is tied to another's and to those numbers.
    const bool isPrefixSum = !step.has(kThread | kBlock | kPlaceholder);
    const auto opaque = [&](Interval range) {
      const Symbol symbol{.role = Role::Operation,
                          .name = "a variable that a loop changes irregularly",
                          .range = range,
                          .traits = traits,
                          .isDerived = isPrefixSum,
                          .isReason = true};
      return pool_.apply(pool_.declare(symbol), arguments);
    };
    if (!part.initial.exists()) return opaque({});
    Term later;
    if (step.has(kAddress) || (part.initial.has(kAddress) && !part.next.has(kAddress))) {
      later = opaque({});
    } else if (step->range.low >= 0) {
      later = part.initial + capped(opaque(Interval::atLeast(0)), part, step);
    } else if (step->range.high <= 0) {
      later = part.initial - opaque(Interval::atLeast(0));
    } else {
      later = part.initial.has(kAddress) ? part.initial + opaque({}) : opaque({});
    }
    return ite(eq(counter_, 0), part.initial, later);
  }

  std::vector<Carried>& parts_;
  Term counter_;
  TermPool& pool_;
  llvm::DenseMap<Term, llvm::SmallBitVector> uses_;
};

}  // namespace

void solveRecurrences(std::vector<Carried>& parts, Term counter) {
  Recurrences(parts, counter).solve();
}

}  // namespace crl
