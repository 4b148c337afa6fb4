#include "analysis/sensible_launch.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/block_size.h"
#include "analysis/rewrite_model.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

class Narrowing {
 public:
  Narrowing(KernelModel& model, Solver& solver) : model_(model), pool_(*model.pool), solver_(solver) {}

  void run() {
    if (!isConsistent(pool_.boolean(true))) model_.facts.clear();
    propagateConstants();
    assumeUnusedDimensions();
    assumeBlockSize();
    propagateConstants();
    assumePositiveSizes();
    tightenIds();
    boundBlock();
    model_.facts = conjunctsOf(allOf(pool_, model_.facts));
  }

 private:
  bool isConsistent(Term extra) {
    const Term all = allOf(pool_, model_.facts) && extra;
    if (all.is(Op::Constant)) return all.isTrue();
    for (const std::int64_t size : {256, 1}) {
      Valuation guess;
      for (const Term atom : collect(all, 0, [](Term t) { return t.is(Op::Apply); })) {
        guess.set(atom, std::clamp(size, atom->range.low, atom->range.high));
      }
      for (const Term fact : conjunctsOf(all)) {
        // A dimension that a formula gives follows from the guesses.
        const Terms shapes = fact.is(Op::IsZero) ? collect(fact, Role::Shape) : Terms();
        if (shapes.size() != 1) continue;
        const std::int64_t sign = Polynomial(fact[0]).coefficientOf(shapes[0]);
        const auto value = Valuation(guess).exactly(shapes[0] - fact[0] * sign);
        if (value) guess.set(shapes[0], std::clamp(*value, shapes[0]->range.low, shapes[0]->range.high));
      }
      if (guess.exactly(all) == 1) return true;
    }
    return solver_.solve(all) != Outcome::Impossible;
  }

  bool assume(Term condition, Assumption name) {
    if (condition.isTrue()) return true;
    if (!isConsistent(condition)) return false;
    model_.facts.push_back(condition);
    model_.assumptions.insert(name);
    return true;
  }

  void propagateConstants() {
    for (bool found = true; found;) {
      found = false;
      Substitution known;
      for (const Term fact : conjunctsOf(allOf(pool_, model_.facts))) {
        if (!fact.is(Op::IsZero)) continue;
        const Polynomial parts(fact[0]);
        const Monomial only = parts.monomials()[0];
        if (parts.monomials().size() != 1 || only.coefficient != 1 || !only.term.is(Op::Apply)) continue;
        known.replace(only.term, pool_.constant(-parts.constant()));
        found = true;
      }
      if (found) rewriteModel(model_, known);
    }
  }

  void assumeUnusedDimensions() {
    for (int axis = 0; axis < 3; ++axis) {
      if (!model_.blockDimSet[axis] && !model_.threadAxisUsed[axis]) {
        assume(eq(model_.blockDim[axis], 1), Assumption::UnusedDimension);
      }
      if (!model_.gridDimSet[axis] && !model_.blockAxisUsed[axis]) {
        assume(eq(model_.gridDim[axis], 1), Assumption::UnusedDimension);
      }
    }
    propagateConstants();
    tightenIds();
  }

  void assumeBlockSize() {
    for (int axis = 0; axis < 3; ++axis) {
      const Term dim = model_.blockDim[axis];
      if (dim.is(Op::Constant)) continue;
      const auto implied = impliedBlockExtent(model_, axis);
      if (implied && assume(eq(dim, *implied), Assumption::BlockSize)) continue;
      if (const auto most = largestBlockExtent(model_, axis)) assume(le(dim, *most), Assumption::InBounds);
      assume(isPowerOfTwo(dim, kLargestBlock), Assumption::BlockSize);
    }
    propagateConstants();
    if (!model_.threadsPerBlock().is(Op::Constant)) {
      assume(ge(model_.threadsPerBlock(), kWarpSize), Assumption::BlockSize);
    }
  }

  void boundBlock() {
    const Term fits = le(model_.threadsPerBlock(), model_.mostThreads);
    if (!fits.is(Op::Constant) && isConsistent(fits)) model_.facts.push_back(fits);
  }

  /// What multiplies or divides is positive, and no input of an index is negative, unless the
  /// kernel itself has a branch for such a value.
  void assumePositiveSizes() {
    llvm::MapVector<Term, std::int64_t> lowest;
    llvm::SetVector<Term> tests;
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
        const Term atom = multiple.constant() == 0 && multiple.monomials().size() == 1 ? multiple.monomials()[0].term : factor;
        if (isUniformInput(atom) && (divides || part.has(kVarying))) lowest[atom] = 1;
        if (!factor.has(kVarying | kBound) && (divides || (factor.is(Op::Div) && part.has(kVarying)))) divisors.insert(factor);
      }
      return true;
    };
    const auto visitEvent = [&](const Event& event) {
      walk(event.guard, visit);
      for (const Term literal : conjunctsOf(event.guard)) {
        if (!literal.has(kVarying)) tests.insert(literal);
      }
    };
    for (const Access& access : model_.accesses) {
      walk(access.offset, visit);
      visitEvent(access);
    }
    llvm::for_each(model_.syncs, visitEvent);
    for (const Term fact : model_.facts) walk(fact, visit);

    llvm::SmallVector<std::pair<Term, Term>, 8> narrowed;
    Terms conditions;
    for (const auto& [atom, low] : lowest) {
      if (atom->range.low >= low || atom->range.high <= low) continue;
      const Term positive = pool_.variable({.role = Role::Parameter, .name = toString(atom),
                                            .range = {low, atom->range.high},
                                            .traits = static_cast<std::uint16_t>(atom->traits & (kData | kApproximate)),
                                            .isDerived = atom->symbol->isDerived || !atom.is(Role::Parameter)});
      Substitution trial(atom, positive);
      if (llvm::any_of(tests, [&](Term test) { return trial(test).isFalse(); })) continue;
      narrowed.emplace_back(atom, positive);
      conditions.push_back(ge(atom, low));
    }
    const bool allHold = isConsistent(allOf(pool_, conditions));
    Substitution narrow;
    for (const auto [pair, condition] : llvm::zip(narrowed, conditions)) {
      if (!allHold && !assume(condition, Assumption::InBounds)) continue;
      narrow.replace(pair.first, pair.second);
      model_.assumptions.insert(Assumption::InBounds);
    }
    rewriteModel(model_, narrow);
    Terms positiveDivisors;
    for (const Term divisor : divisors) positiveDivisors.push_back(ge(narrow(divisor), 1));
    assume(allOf(pool_, positiveDivisors), Assumption::InBounds);
  }

  /// Gives the ids the ranges that their dimensions now have.
  void tightenIds() {
    Substitution tighter;
    for (const auto [id, dim] : llvm::zip(llvm::concat<Term>(model_.threadIdx, model_.blockIdx),
                                          llvm::concat<Term>(model_.blockDim, model_.gridDim))) {
      if (id.is(Op::Constant) || !dim->range.boundedAbove() || dim->range.high > id->range.high) continue;
      Symbol symbol = *id->symbol;
      symbol.range.high = std::max<std::int64_t>(dim->range.high - 1, 0);
      tighter.replace(id, pool_.variable(std::move(symbol)));
    }
    rewriteModel(model_, tighter);
  }

  KernelModel& model_;
  TermPool& pool_;
  Solver& solver_;
};

}  // namespace

bool isUniformInput(Term atom) {
  if (atom.has(kVarying | kWritten | kBound | kUnknown)) return false;
  return atom.is(Role::Parameter) || atom.is(Role::Memory) || isPart(atom);
}

void assumeSensibleLaunch(KernelModel& model, Solver& solver) { Narrowing(model, solver).run(); }

}  // namespace crl
