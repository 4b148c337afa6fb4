#include <gtest/gtest.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"
#include "support/formulas.h"

namespace crl::test {
namespace {

using Number = std::int64_t;
using Values = std::vector<Number>;

constexpr int kSeeds = 3000;

Number fold(Term term, std::size_t index, Number sofar, Number operand) {
  switch (term->op) {
    case Op::Sum:
      return sofar + term->coefficients[index] * operand;
    case Op::Product:
      return sofar * operand;
    case Op::Div:
      return index == 0 ? operand : floorDivide(sofar, std::max<Number>(operand, 1));
    case Op::Mod:
      return index == 0 ? operand : floorModulo(sofar, std::max<Number>(operand, 1));
    case Op::BitXor:
      return sofar ^ operand;
    case Op::BitAnd:
    case Op::And:
      return index == 0 ? operand : sofar & operand;
    case Op::Or:
      return sofar | operand;
    case Op::Pow2:
      return Number{1} << operand;
    case Op::AtMostZero:
      return operand <= 0 ? 1 : 0;
    default:
      return (operand == 0) == term.is(Op::IsZero) ? 1 : 0;
  }
}

/// Evaluates a term as term.h defines it, and checks the range of each part on the way.
Values valuesOf(Term term, const Formulas& formulas) {
  for (const Formula& variable : formulas.variables) {
    if (term == variable.term) return variable.values;
  }
  std::vector<Values> operands;
  for (const Term operand : term->operands) operands.push_back(valuesOf(operand, formulas));
  Values values(formulas.variables[0].values.size(), term.is(Op::Product) ? 1 : term->value);
  for (std::size_t point = 0; point < values.size(); ++point) {
    Number& value = values[point];
    if (term.is(Op::Ite)) {
      value = operands[operands[0][point] != 0 ? 1 : 2][point];
    } else if (term.is(Role::Operation)) {  // A product that was too large to multiply out.
      value = operands.at(0)[point] * operands.at(1)[point];
    } else {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        value = fold(term, i, value, operands[i][point]);
      }
    }
  }
  const auto [low, high] = std::ranges::minmax(values);
  EXPECT_LE(term->range.low, low) << toString(term);
  EXPECT_GE(term->range.high, high) << toString(term);
  return values;
}

TEST(Algebra, FoldingKeepsValuesAndRangesHold) {
  for (int seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    Formulas formulas(seed, /*linear=*/false);
    const int depth = 1 + seed % 3;
    for (const Formula& formula : {formulas.number(depth + 1), formulas.condition(depth)}) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + formula.text);
      EXPECT_EQ(valuesOf(formula.term, formulas), formula.values) << toString(formula.term);
    }
  }
}

TEST(Algebra, SubstitutingAPointGivesItsValue) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    Formulas formulas(seed, /*linear=*/false);
    const Formula formula = formulas.number(3);
    if (!collect(formula.term, Role::Operation).empty()) continue;
    const std::size_t point = seed % formula.values.size();
    Substitution substitution;
    for (const Formula& variable : formulas.variables) {
      substitution.replace(variable.term, formulas.pool.constant(variable.values[point]));
    }
    ASSERT_EQ(substitution(formula.term).constant(), formula.values[point])
        << "seed " << seed << ": " << formula.text;
  }
}

class Terms : public testing::Test {
 protected:
  TermPool pool_;
  Term lane_ = pool_.variable({Role::ThreadIdx, "lane", {0, 31}});
  Term row_ = pool_.variable({Role::BlockIdx, "row", Interval::atLeast(0)});
  Term n_ = pool_.variable({Role::Parameter, "n", Interval::atLeast(1)});
};

TEST_F(Terms, EqualPolynomialsAreOneTerm) {
  EXPECT_TRUE((lane_ + row_) * (lane_ - row_) == lane_ * lane_ - row_ * row_);
  EXPECT_TRUE((row_ + 1) * n_ - n_ == n_ * row_);
  EXPECT_FALSE(lane_ * n_ == row_ * n_);
}

TEST_F(Terms, DigitsComeApartAgain) {
  const Term index = row_ * 32 + lane_;
  EXPECT_TRUE(div(index, 32) == row_);
  EXPECT_TRUE(mod(index, 32) == lane_);
  EXPECT_TRUE(bitAnd(index, pool_.constant(31)) == lane_);
  EXPECT_TRUE(bitOr(row_ * 32, lane_) == index);
  EXPECT_TRUE(differenceOrRemainder(row_, div(row_, n_) * n_) == mod(row_, n_));
}

TEST_F(Terms, RangesAndParityDecideComparisons) {
  EXPECT_TRUE(lt(lane_, 32).isTrue());
  EXPECT_TRUE(lt(lane_, 31).isCondition());
  EXPECT_TRUE(eq(lane_ * 2, row_ * 2 + 1).isFalse());
  EXPECT_TRUE((lt(lane_, n_) && !lt(lane_, n_)).isFalse());
}

TEST_F(Terms, HaveTheTraitsOfTheirParts) {
  EXPECT_TRUE((row_ * n_).has(kBlock) && (row_ * n_).has(kParameter));
  EXPECT_FALSE((row_ + lane_ - lane_).has(kThread));
}

}  // namespace
}  // namespace crl::test
