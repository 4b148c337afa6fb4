#include "analysis/overlap/overlap.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Conditional offsets that are split into their cases. Each one doubles the condition.
constexpr int kMostChoices = 3;

/// The shared factors that multiply something that varies, the commonest first, and then their
/// products.
Terms stridesOf(Term difference) {
  const Polynomial parts(difference);
  llvm::MapVector<Term, int> uses;
  for (const Monomial& monomial : parts.monomials()) {
    if (!monomial.term.is(Op::Product) || !monomial.term.has(kVarying)) continue;
    for (const Term factor : monomial.factors()) {
      if (!factor.has(kThread) && !factor.is(Role::BlockIdx) && !factor.is(Role::Counter))
        ++uses[factor];
    }
  }
  auto counted = uses.takeVector();
  llvm::stable_sort(counted, [](const auto& a, const auto& b) { return a.second > b.second; });
  Terms strides(llvm::make_first_range(counted));
  for (const Monomial& monomial : parts.monomials()) {
    Terms shared(monomial.factors());
    llvm::erase_if(shared, [&](Term factor) { return !llvm::is_contained(strides, factor); });
    const Term product = productOf(monomial.term.pool(), shared);
    if (shared.size() > 1 && !llvm::is_contained(strides, product)) strides.push_back(product);
  }
  // A stride such as n + 1 has been multiplied out.
  for (const Monomial& monomial : parts.monomials()) {
    if (!monomial.term.is(Op::Apply) || !monomial.term.has(kVarying)) continue;
    const Term sum = primitivePart(splitBy(difference, monomial.term).quotient);
    if (!sum.is(Op::Sum) || sum.has(kVarying) || llvm::is_contained(strides, sum)) continue;
    strides.insert(strides.begin(), sum);
    // Both n - 2 and 256 - halo have a primitive part of this form.
    if (Polynomial(sum).constant() <= -kWarpSize) strides.insert(strides.begin(), -sum);
  }
  // So has one such as m * (n + 1), which leaves the id only in products.
  for (const Monomial& monomial : parts.monomials()) {
    const llvm::ArrayRef<Term> factors = monomial.factors();
    const auto* id = llvm::find_if(factors, [](Term t) { return t.is(Role::BlockIdx); });
    if (factors.size() < 3 || id == factors.end()) continue;
    const Term sum = primitivePart(splitBy(difference, *id).quotient);
    if (sum.is(Op::Sum) && !sum.has(kVarying) && !llvm::is_contained(strides, sum))
      strides.push_back(sum);
  }
  return strides;
}

/// In `row * n + n - 1 - i` the lone `n` belongs to the column, which would else be negative.
std::int64_t borrowOf(Term above, Term below, Interval window) {
  const std::int64_t rows = Polynomial(above).constant();
  const bool neverMeets =
      rows > 0 ? (-below)->presumedLow > -window.low : below->presumedLow > window.high;
  return neverMeets ? rows : 0;
}

class Splitter {
 public:
  Splitter(const Bounds& bounds, llvm::function_ref<bool(const StrideSplit&)> assumesLayout)
      : bounds_(bounds), assumesLayout_(assumesLayout) {}

  /// The condition that `difference` lies in `window`.
  Term within(Term difference, Interval window, bool isNested = false, int choices = kMostChoices) {
    TermPool& pool = difference.pool();
    const Polynomial whole(difference);
    const std::int64_t unit = std::max<std::int64_t>(whole.content(), 1);
    window = {-floorDivide(whole.constant() - window.low, unit),
              floorDivide(window.high - whole.constant(), unit)};
    difference = splitBy(difference - whole.constant(), pool.constant(unit)).quotient;
    const Term plain = window.low == window.high
                           ? eq(difference, window.low)
                           : ge(difference, window.low) && le(difference, window.high);
    if (window.low > window.high) return pool.boolean(false);
    if (plain.is(Op::Constant)) return plain;
    const Polynomial parts(difference);
    // Parts of one workspace lie a whole size apart.
    const auto isProductOfSizes = [](const Monomial& m) {
      return m.term.is(Op::Product) && !m.term.has(kVarying);
    };
    if (llvm::any_of(parts.monomials(), isProductOfSizes) &&
        (bounds_.atMostZero(difference - window.low + 1) ||
         bounds_.atMostZero(-difference + window.high + 1))) {
      return pool.boolean(false);
    }
    if (const Term split = splitByConstant(difference, parts, window, isNested); split.exists())
      return split;
    Terms strides = stridesOf(difference);
    for (const bool assuming : {false, true}) {
      // A size that is merely added may be that of a plane.
      for (const Monomial& added : parts.monomials()) {
        if (assuming && !added.term.has(kVarying) && !llvm::is_contained(strides, added.term))
          strides.push_back(added.term);
      }
      for (const Term stride : strides) {
        const auto [above, below] = splitBy(difference, stride);
        const Term radix =
            stride * std::gcd(Polynomial(above).content(), Polynomial(above).constant());
        const bool fits = assuming ? assumesLayout_({stride, above, below, window, isNested})
                                   : bounds_.atMostZero(below - window.low - radix + 1) &&
                                         bounds_.atMostZero(-below + window.high - radix + 1);
        if (!fits) continue;
        const std::int64_t borrowed = assuming ? borrowOf(above, below, window) : 0;
        if (above.equals(borrowed)) continue;  // Nothing would be split off.
        return within(above - borrowed, {0, 0}, true) &&
               within(below + stride * borrowed, window, isNested);
      }
      // A choice of offsets hides their strides.
      const auto* choice =
          llvm::find_if(parts.monomials(), [](const Monomial& m) { return hidesStride(m.term); });
      if (choice != parts.monomials().end() && choices > 0) {
        const Term atom = choice->term;
        const auto side = [&](int index) {
          return within(difference + (atom[index] - atom) * choice->coefficient, window, isNested,
                        choices - 1);
        };
        return (atom[0] && side(1)) || (!atom[0] && side(2));
      }
    }
    return plain;
  }

  /// Adds `x == y` wherever both their quotients and their remainders are equal.
  Term recombine(Term condition) {
    for (const Term literal : conjunctsOf(condition)) {
      if (!literal.is(Op::IsZero) || !literal[0].is(Op::Sum) || literal[0]->operands.size() != 2)
        continue;
      const Term a = literal[0][0];
      const Term b = literal[0][1];
      if (!a.is(Op::Mod) || !b.is(Op::Mod) || a[1] != b[1] || literal != eq(a, b)) continue;
      if (!beyond(eq(div(a[0], a[1]), div(b[0], b[1])), condition).isTrue()) continue;
      const Term joined = eq(a[0], b[0]) && within(a[0] - b[0], {0, 0});
      if (!follows(joined, condition)) return recombine(condition && joined);
    }
    return condition;
  }

 private:
  static bool hidesStride(Term term) {
    const auto isStrided = [](Term t) { return t.is(Op::Product) && t.has(kVarying); };
    return term.is(Op::Ite) && llvm::any_of(term->operands.drop_front(), [&](Term side) {
             return isStrided(side) ||
                    (side.is(Op::Sum) && llvm::any_of(side->operands, isStrided));
           });
  }

  Term splitByConstant(Term difference, const Polynomial& parts, Interval window, bool isNested) {
    llvm::SmallVector<std::int64_t, 8> radices;
    for (const Monomial& monomial : parts.monomials())
      radices.push_back(std::abs(monomial.coefficient));
    llvm::sort(radices);
    radices.erase(llvm::unique(radices), radices.end());
    for (const std::int64_t radix : radices) {
      if (radix == 1) continue;
      const auto [above, below] = splitBy(difference, difference.pool().constant(radix));
      // The window may itself lie a whole number of strides away.
      const std::int64_t steps = floorDivide(window.low + window.high + radix, 2 * radix);
      const Interval near{window.low - steps * radix, window.high - steps * radix};
      if (bounds_.atMostZero(below - near.low - radix + 1) &&
          bounds_.atMostZero(-below + near.high - radix + 1)) {
        return within(above, {steps, steps}, isNested) && within(below, near, isNested);
      }
    }
    return {};
  }

  const Bounds& bounds_;
  llvm::function_ref<bool(const StrideSplit&)> assumesLayout_;
};

}  // namespace

Term isAligned(Term offset, std::int64_t alignment) {
  const Term aligned = eq(mod(offset, alignment), 0);
  return aligned.isFalse() ? !aligned : aligned;
}

Term overlapOf(const Span& first, const Span& second, const Bounds& bounds,
               llvm::function_ref<bool(const StrideSplit&)> assumesLayout) {
  // Aligned accesses start a multiple of the smaller alignment apart.
  const std::int64_t step = std::min(first.alignment, second.alignment);
  const Interval window{-((first.width - 1) / step * step), (second.width - 1) / step * step};
  Splitter splitter(bounds, assumesLayout);
  Term overlap = splitter.recombine(splitter.within(first.offset - second.offset, window));
  if (overlap.isFalse() || window.low == window.high) return overlap;
  return overlap && isAligned(first.offset, first.alignment) &&
         isAligned(second.offset, second.alignment);
}

}  // namespace crl
