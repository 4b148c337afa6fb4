#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <numeric>

#include "analysis/assumptions/launch_assumptions.h"
#include "analysis/assumptions/rewrite_model.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// The sizes that the host takes away from another as it computes the grid, as the `taps` of
/// `(n - taps + 1) / 256`, and that count the turns of a loop.
Terms windowsOf(const KernelModel& model) {
  Terms windows;
  for (const Term dim : model.gridDim) {
    const Term formula = dim.is(Role::Shape) ? definitionOf(model, dim) : Term();
    for (const Term input : formula.exists() ? symbolsOf(formula) : Terms()) {
      const auto takesItAway = [&](Term part) {
        return part.is(Op::Div) && Polynomial(part[0]).coefficientOf(input) < 0;
      };
      const auto countsToIt = [&](const Loop& loop) {
        return loop.continues.is(Op::AtMostZero) &&
               (loop.continues[0] - loop.counter + input).is(Op::Constant);
      };
      if (input.is(Role::Parameter) && hasPart(formula, kParameter, takesItAway) &&
          llvm::any_of(model.loops, countsToIt))
        windows.push_back(input);
    }
  }
  return windows;
}

/// The conditions under which an unsigned size of the host's goes below zero and wraps.
Terms wrapsIn(Term fact) {
  constexpr std::int64_t kWrapped = std::int64_t{1} << 32;
  Terms wraps;
  walk(fact, [&](Term part) {
    const auto step = part.is(Op::Ite) ? (part[1] - part[2]).constant() : std::nullopt;
    if (step && std::abs(*step) == kWrapped) wraps.push_back(*step > 0 ? part[0] : !part[0]);
    return part.has(kParameter);
  });
  return wraps;
}

}  // namespace

/// A window or a halo is not empty, and is smaller than the tile or the row that it is taken from.
void LaunchAssumptions::assumeHalosFit() {
  constexpr std::int64_t kSmallestTile = 32;  // In elements. Less is a choice of direction or side.
  llvm::SmallSetVector<Term, 4> conditions;
  for (const Term window : windowsOf(model_)) {
    conditions.insert(ge(window, 1));
    for (const Term wrap : wrapsIn(allOf(pool_, model_.facts))) {
      if (contains(wrap, window)) conditions.insert(!wrap);
    }
  }
  for (const Access& store : model_.accesses) {
    if (!store.writes || !store.offset.has(kBlock) || !store.offset.has(kParameter)) continue;
    const Polynomial parts(store.offset);
    for (const Term id : model_.blockIdx) {
      if (id.is(Op::Constant) || parts.coefficientOf(id) < kSmallestTile * store.width) continue;
      const Term stride = splitBy(store.offset, id).quotient;
      const Polynomial halo(stride);
      if (halo.monomials().size() == 1 && halo.monomials()[0].coefficient < 0 &&
          !stride.has(kVarying | kData | kApproximate))
        conditions.insert(ge(stride, 1));
    }
  }
  for (const Term condition : conditions) {
    const auto isShown = [&](Term input) { return !valuesShownFor(model_, input).empty(); };
    if (!condition.isTrue() && llvm::none_of(symbolsOf(condition), isShown) &&
        assume(condition, Assumption::InBounds))
      attribution_.note(Assumption::InBounds, condition);
  }
}

void LaunchAssumptions::assumeMasksArePowersOfTwo() {
  // The largest power of two that an `int` holds.
  constexpr std::int64_t kLargestSize = std::int64_t{1} << 30;
  for (const Term size : model_.maskedSizes) {
    const Term holds = isPowerOfTwo(size, kLargestSize);
    if (!holds.isTrue()) model_.assumptions.insert(Assumption::PowerOfTwoMask);
    if (assume(holds, Assumption::PowerOfTwoMask)) continue;
    model_.gap = "it masks an index with a size that is no power of two";
    model_.unreliable = true;
  }
}

/// Whether the kernel has a branch that `narrow` would rule out.
bool LaunchAssumptions::cutsBranch(Substitution& narrow) const {
  const auto isCut = [&](const Event& event) {
    return llvm::any_of(conjunctsOf(event.guard),
                        [&](Term test) { return !test.has(kVarying) && narrow(test).isFalse(); });
  };
  return llvm::any_of(model_.accesses, isCut) || llvm::any_of(model_.syncs, [&](const Sync& sync) {
           return sync.kind == SyncKind::Barrier && isCut(sync);
         });
}

/// A stride keeps wide accesses aligned, and a pitch in bytes holds whole elements.
void LaunchAssumptions::assumeWholeElements() {
  llvm::MapVector<Term, std::int64_t> multiples;
  const auto note = [&](Term input, std::int64_t multiple) {
    if (isUniformInput(input) && multiple > 1)
      multiples[input] = std::lcm(multiples.try_emplace(input, 1).first->second, multiple);
  };
  const auto forEachStride = [](Term offset, auto visit) {
    const Polynomial parts(offset);
    for (const Monomial& monomial : parts.monomials()) {
      Terms shared(monomial.factors());
      llvm::erase_if(shared,
                     [](Term factor) { return factor.has(kVarying) || factor.is(Role::Shape); });
      if (shared.size() == 1 && monomial.term.has(kVarying)) visit(shared[0], monomial.coefficient);
    }
  };
  const auto noteStride = [&](Term stride, std::int64_t multiple) {
    const bool isPitch = stride.is(Op::Div) && stride[1].is(Op::Constant);
    // The host does not round a size that is a multiple already.
    const auto roundsIt = [&](const NamedTerm& argument) {
      return argument.term == stride * stride[1];
    };
    if (isPitch && llvm::any_of(model_.arguments, roundsIt)) return;
    note(isPitch ? stride[0] : stride, isPitch ? multiple * stride[1]->value : multiple);
  };
  for (const auto& [offset, alignment] : model_.alignedOffsets) {
    forEachStride(offset, [&, alignment = alignment](Term stride, std::int64_t scale) {
      noteStride(stride, alignment / std::gcd(scale, alignment));
    });
  }
  for (const Access& access : model_.accesses) {
    const Polynomial parts(access.offset);
    for (const Monomial& part : parts.monomials()) {
      for (const Term factor : part.factors()) {
        if (part.term.has(kVarying) && !factor.has(kVarying)) noteStride(factor, 1);
      }
      // A sum of strides in bytes may be divided as a whole.
      if (!part.term.is(Op::Div) || !part.term[1].is(Op::Constant)) continue;
      const Polynomial bytes(part.term[0]);
      const auto isStrided = [](const Monomial& m) {
        return llvm::any_of(m.factors(), isUniformInput);
      };
      if (bytes.constant() != 0 || !llvm::all_of(bytes.monomials(), isStrided)) continue;
      const std::int64_t size = part.term[1]->value;
      forEachStride(part.term[0], [&](Term stride, std::int64_t scale) {
        noteStride(stride, size / std::gcd(scale, size));
      });
    }
  }
  for (const auto& [input, multiple] : multiples) {
    const Interval range = input->range;
    const Term count =
        standIn(input, {range.boundedBelow() ? -floorDivide(-range.low, multiple) : range.low,
                        range.boundedAbove() ? floorDivide(range.high, multiple) : range.high});
    Substitution whole(input, count * multiple);
    if (count->range.low > count->range.high || cutsBranch(whole) ||
        !valuesShownFor(model_, input).empty() || !isConsistent(eq(mod(input, multiple), 0)))
      continue;
    rewriteModel(model_, whole);
    attribution_.note(Assumption::Layout, input);
  }
}

/// What multiplies or divides is positive, and no input of an index is negative, unless the
/// kernel has a branch for such a value, or the host chooses one.
void LaunchAssumptions::assumePositiveSizes() {
  llvm::MapVector<Term, std::int64_t> lowest;
  llvm::SetVector<Term> divisors;
  llvm::DenseSet<Term> seen;
  const auto visit = [&](Term part) {
    if (!seen.insert(part).second || (part.is(Role::Operation) && !isPart(part))) return false;
    if (isUniformInput(part)) {
      lowest.try_emplace(part, 0);
      return false;
    }
    const bool divides = part.is(Op::Div) || part.is(Op::Mod);
    if (!divides && !part.is(Op::Product)) return true;
    for (const Term factor : part->operands.drop_front(divides ? 1 : 0)) {
      const Polynomial multiple(factor);
      const Term atom = multiple.constant() == 0 && multiple.monomials().size() == 1
                            ? multiple.monomials()[0].term
                            : factor;
      if (isUniformInput(atom) && (divides || part.has(kVarying))) lowest[atom] = 1;
      if (!factor.has(kVarying | kBound) && (divides || (factor.is(Op::Div) && part.has(kVarying))))
        divisors.insert(factor);
    }
    return true;
  };
  for (const Access& access : model_.accesses) {
    walk(access.offset, visit);
    walk(access.guard, visit);
  }
  for (const Sync& sync : model_.syncs) walk(sync.guard, visit);
  const llvm::DenseSet<Term> usedByKernel = seen;
  for (const Term fact : model_.facts) walk(fact, visit);
  // A step of the host's computation is no size: a signed quotient has a negative one on one side.
  lowest.remove_if([&](const auto& entry) {
    return !usedByKernel.contains(entry.first) && definitionOf(model_, entry.first).exists();
  });

  llvm::SmallVector<std::pair<Term, Term>, 8> narrowed;
  Terms conditions;
  for (const auto& [atom, low] : lowest) {
    const auto isTooLow = [low = low](std::int64_t value) { return value < low; };
    if (atom->range.low >= low || atom->range.high <= low ||
        llvm::any_of(valuesShownFor(model_, atom), isTooLow))
      continue;
    const Term positive = standIn(atom, {low, atom->range.high});
    Substitution trial(atom, positive);
    if (cutsBranch(trial)) continue;
    narrowed.emplace_back(atom, positive);
    conditions.push_back(ge(atom, low));
  }
  const bool allHold = isConsistent(allOf(pool_, conditions));
  Substitution narrow;
  for (const auto [pair, condition] : llvm::zip(narrowed, conditions)) {
    if (!allHold && !assume(condition, Assumption::InBounds)) continue;
    narrow.replace(pair.first, pair.second);
    attribution_.note(Assumption::InBounds, pair.first);
  }
  rewriteModel(model_, narrow);
  Terms positiveDivisors;
  for (const Term divisor : divisors) positiveDivisors.push_back(ge(narrow(divisor), 1));
  const Term arePositive = allOf(pool_, positiveDivisors);
  if (assume(arePositive, Assumption::InBounds))
    attribution_.note(Assumption::InBounds, arePositive);
}

}  // namespace crl
