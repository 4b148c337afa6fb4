#include "analysis/overlap/overlap.h"

#include <gtest/gtest.h>

#include "model/arithmetic.h"
#include "solver/valuation.h"
#include "support/random.h"

namespace crl::test {
namespace {

using Number = std::int64_t;

constexpr auto kAssumesNothing = [](const StrideSplit&) { return false; };

class Overlap : public testing::Test {
 protected:
  Term variable(const char* name, Interval range) {
    return pool_.variable({Role::ThreadIdx, name, range});
  }

  TermPool pool_;
  Term n_ = pool_.variable({Role::Parameter, "n", Interval::atLeast(1)});
  Term row_ = variable("row", Interval::atLeast(0));
  Term column_ = variable("column", Interval::atLeast(0));
  Term otherRow_ = variable("row'", Interval::atLeast(0));
  Term otherColumn_ = variable("column'", Interval::atLeast(0));
  Span cell_{(row_ * n_ + column_) * 4, 4, 4};
  Span otherCell_{(otherRow_ * n_ + otherColumn_) * 4, 4, 4};
  Term sameCell_ = eq(row_, otherRow_) && eq(column_, otherColumn_);
  Bounds nothing_{pool_.boolean(true)};
};

TEST_F(Overlap, NeighbouringBytesAreApart) {
  const Span low{row_ * 4, 2, 2};
  EXPECT_TRUE(overlapOf(low, {otherRow_ * 4 + 2, 2, 2}, nothing_, kAssumesNothing).isFalse());
  EXPECT_TRUE(overlapOf(low, {row_ * 4 + 1, 1, 1}, nothing_, kAssumesNothing).isTrue());
}

TEST_F(Overlap, BoundedColumnsSplitIntoDigits) {
  const Bounds inRow(lt(column_, n_) && lt(otherColumn_, n_));
  EXPECT_EQ(toString(overlapOf(cell_, otherCell_, inRow, kAssumesNothing)), toString(sameCell_));
}

TEST_F(Overlap, OtherColumnsSplitOnlyByAssumption) {
  const Bounds oneTooFar(le(column_, n_) && le(otherColumn_, n_));
  Valuation wrapped;
  for (const Term one : {n_, column_, otherRow_}) wrapped.set(one, 1);
  EXPECT_EQ(wrapped.exactly(overlapOf(cell_, otherCell_, oneTooFar, kAssumesNothing)), 1);

  const auto assumesN = [&](const StrideSplit& split) { return split.stride == n_; };
  EXPECT_EQ(toString(overlapOf(cell_, otherCell_, nothing_, assumesN)), toString(sameCell_));
}

TEST_F(Overlap, AgreesWithComparingBytes) {
  int overlapping = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const Term stride = random.percent(50) ? n_ : pool_.constant(random.between(1, 6));
    const auto spanOf = [&](Term row, Term column) {
      const Number alignment = random.pick({1, 2, 4, 4, 4, 8});
      const Term start = row * stride * random.pick({1, 1, 1, 2});
      const Term index = start + column + random.pick({0, 0, 1, -1});
      return Span{index * alignment, alignment * random.pick({1, 1, 1, 2, 3}), alignment};
    };
    const Span first = spanOf(row_, column_);
    const Span second = spanOf(otherRow_, otherColumn_);
    const Term limit = stride + random.between(-2, 0);
    const Term known = le(column_, limit) && le(otherColumn_, limit);
    const Term overlap = overlapOf(first, second, Bounds(known), kAssumesNothing);
    for (int trial = 0; trial < 60; ++trial) {
      Valuation point;
      point.set(n_, random.between(1, 5));
      for (const Term row : {row_, otherRow_}) point.set(row, random.between(0, 2));
      for (const Term column : {column_, otherColumn_}) point.set(column, random.between(0, 4));
      if (point.exactly(known) != 1) continue;
      const Number gap = point.exactly(second.offset - first.offset).value();
      const int shareAByte = gap < first.width && -gap < second.width ? 1 : 0;
      overlapping += shareAByte;
      ASSERT_EQ(point.exactly(overlap), shareAByte) << "seed " << seed << ": " << toString(overlap);
    }
  }
  EXPECT_GT(overlapping, 1000);
}

}  // namespace
}  // namespace crl::test
