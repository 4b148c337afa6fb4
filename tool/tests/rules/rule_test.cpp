#include "rules/rule.h"
#include <gmock/gmock.h>

namespace crl::test {
namespace {

TEST(Rules, EachHasAPageWithASummary) {
  for (const Rule& rule : allRules()) {
    EXPECT_THAT(rule.page, testing::StartsWith("# " + rule.name + "\n"));
    EXPECT_THAT(rule.summary(), testing::EndsWith("."));
    EXPECT_LT(rule.summary().size(), 1024) << "GitHub's limit";
  }
}

TEST(Rules, ReportEveryHazard) {
  for (int number = 0; number <= static_cast<int>(Hazard::DivergentBarrier); ++number) {
    const auto hazard = static_cast<Hazard>(number);
    EXPECT_THAT(ruleFor(hazard).hazards, testing::Contains(hazard)) << number;
  }
}

TEST(Rules, ANarrowerOneTakesItsHazardOver) {
  std::vector<Rule> rules = allRules();
  rules.push_back({{{Hazard::PeekBeforeAtomic}}, "peek"});
  EXPECT_EQ(ruleFor(Hazard::PeekBeforeAtomic, rules).name, "peek");
  EXPECT_EQ(ruleFor(Hazard::LostUpdate, rules).name, "needs-atomic");
  EXPECT_EQ(rules.back().defaultLevel(), Level::Note);
}

}  // namespace

}  // namespace crl::test
