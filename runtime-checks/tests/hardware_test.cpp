// One case for each check, on the real GPU.
#include <gtest/gtest.h>

#include <cctype>
#include <ostream>
#include <string>

#include "harness/gpu.h"
#include "program/catalogue.h"
#include "program/judge.h"
#include "program/report.h"

namespace crl::checks {

// GoogleTest finds this by argument-dependent lookup, and CTest names the cases by it.
static std::ostream& operator<<(std::ostream& out, const RuleCheck& entry) {
  out << entry.rule << '/';
  bool gap = false;
  for (const char c : entry.check.name) {
    const bool keep = std::isalnum(static_cast<unsigned char>(c)) != 0;
    if (keep) out << (gap ? "-" : "") << c;
    gap = !keep;
  }
  return out;
}

namespace {

class Hardware : public testing::TestWithParam<RuleCheck> {};

TEST_P(Hardware, BearsOut) {
  Machine machine;
  try {
    machine = findMachine();
  } catch (const NoGpu& reason) {
    GTEST_SKIP() << reason.what();
  }
  const Check& check = GetParam().check;
  const Result result = Judge(machine.computeCapability, measureOnGpu).run(GetParam());
  if (result.verdict == Verdict::Skipped) {
    GTEST_SKIP() << "needs sm_" << check.minimumComputeCapability;
  }
  if (check.claim == Claim::Unpromised && result.verdict == Verdict::NotObserved) {
    GTEST_SKIP() << "not observed on " << machine.gpu << ", though the specification allows it";
  }
  if (check.claim == Claim::Safe) {
    for (const auto& [place, tally] : result.tallies) {
      EXPECT_EQ(tally.anomalies, 0U) << nameOf(place);
      EXPECT_GE(tally.trials, kRequiredTrials) << nameOf(place);
    }
    EXPECT_EQ(nameOf(result.verdict), "confirmed") << "its control is: " << check.twin;
  } else {
    EXPECT_GT(totalAnomalies(result.tallies), 0U);
  }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Hardware, testing::ValuesIn(catalogue()));

}  // namespace
}  // namespace crl::checks
