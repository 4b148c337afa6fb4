// The detectors, verdicts and reports, which need no GPU.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "harness/detectors.h"
#include "harness/marks.h"
#include "program/catalogue.h"
#include "program/judge.h"
#include "program/report.h"

namespace crl::checks {
namespace {

constexpr Tally kClean{kRequiredTrials, 0};
constexpr Tally kDirty{kRequiredTrials, 1};

Tally inspectWords(const Oracle& oracle, const std::vector<unsigned>& words) {
  std::vector<unsigned char> bytes(words.size() * sizeof(unsigned));
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return inspect(oracle, bytes.data(), bytes.size() / oracle.recordBytes);
}

/// Judges a check as if each of its places measured `own`, and each of its twin's measured `twin`.
Result judged(const std::string& name, Tally own, Tally twin, int computeCapability = 90) {
  const RuleCheck& entry = findCheck(name);
  Judge judge(computeCapability, [&](const Experiment& experiment) {
    for (const Experiment& mine : entry.check.experiments) {
      if (&mine == &experiment) return own;
    }
    return twin;
  });
  return judge.run(entry);
}

TEST(Detectors, AcceptExactlyOneByteForEachRacer) {
  std::vector<unsigned char> bytes(256);
  for (unsigned i = 0; i < bytes.size(); ++i) bytes[i] = i;
  EXPECT_EQ(inspect({Detector::Blend, 1, 1, {}}, bytes.data(), bytes.size()).anomalies,
            256 - kRacers);
}

TEST(Detectors, FindABlendInAnyByteOfTheValue) {
  const Oracle word{Detector::Blend, 4, 4, {}};
  EXPECT_EQ(inspectWords(word, {0x03030303, 0x0a0a0a0a}).anomalies, 0U);
  EXPECT_EQ(inspectWords(word, {0x0303030a, 0x03030a03, 0x030a0303, 0x0a030303}).anomalies, 4U);
}

TEST(Detectors, LookOnlyAtTheLeadingValueOfARecord) {
  const Tally tally = inspectWords({Detector::WrongValue, 8, 4, {7, 0, 0, 0}}, {7, 1, 8, 7, 7, 2});
  EXPECT_EQ(tally.trials, 3U);
  EXPECT_EQ(tally.anomalies, 1U);
}

TEST(Detectors, DoNotCountATrialWhoseWaitRanOut) {
  const Tally tally =
      inspectWords({Detector::Stale, 4, 4, {7, 0, 0, 0}}, {7, 0, kAbandoned, kAbandoned | 1U});
  EXPECT_EQ(tally.trials, 2U);
  EXPECT_EQ(tally.anomalies, 1U);
}

TEST(Catalogue, NamesAreUnique) {
  std::set<std::string> names;
  for (const RuleCheck& entry : catalogue()) {
    EXPECT_TRUE(names.insert(entry.check.name).second) << entry.check.name;
  }
}

TEST(Catalogue, EachCheckHasAnOppositeTwinUnderTheSameDetector) {
  for (const auto& [rule, check] : catalogue()) {
    SCOPED_TRACE(check.name);
    const Check& twin = findCheck(check.twin).check;
    EXPECT_EQ(twin.claim, check.claim == Claim::Safe ? Claim::Harmful : Claim::Safe);
    EXPECT_EQ(twin.experiments.at(0).oracle.detector, check.experiments.at(0).oracle.detector);
    EXPECT_EQ(twin.minimumComputeCapability, check.minimumComputeCapability);
  }
}

TEST(Catalogue, AKernelThatDoesNothingPassesNoCheck) {
  for (const auto& [rule, check] : catalogue()) {
    for (const Experiment& experiment : check.experiments) {
      const std::vector<unsigned char> untouched(experiment.oracle.recordBytes);
      ASSERT_LE(experiment.oracle.valueBytes, untouched.size()) << check.name;
      EXPECT_EQ(inspect(experiment.oracle, untouched.data(), 1).anomalies, 1U) << check.name;
    }
  }
}

TEST(Verdicts, ASafeClaimNeedsEnoughCleanTrialsAndAControlThatFires) {
  EXPECT_EQ(judged("atomicAdd", kClean, kDirty).verdict, Verdict::Confirmed);
  EXPECT_EQ(judged("atomicAdd", kClean, kClean).verdict, Verdict::Inconclusive);
  EXPECT_EQ(judged("atomicAdd", {kRequiredTrials - 1, 0}, kDirty).verdict, Verdict::Inconclusive);
  EXPECT_EQ(judged("atomicAdd", kDirty, kClean).verdict, Verdict::Failed);
}

TEST(Verdicts, AnAnomalyThatDoesNotShowIsNeverConfirmed) {
  for (const char* name : {"plain +=", "atomicAdd_block across blocks"}) {
    EXPECT_EQ(judged(name, kClean, kDirty).verdict, Verdict::NotObserved) << name;
    EXPECT_EQ(judged(name, kDirty, kClean).verdict, Verdict::Confirmed) << name;
  }
}

TEST(Verdicts, AGpuWithoutTheInstructionSkips) {
  const Result result = judged("cp.async, wait only", kDirty, kClean, 75);
  EXPECT_EQ(result.verdict, Verdict::Skipped);
  EXPECT_TRUE(result.tallies.empty());
}

TEST(Report, OnlyAFailedSafeClaimFailsTheRun) {
  std::vector<Result> results{judged("atomicAdd", kClean, kClean),
                              judged("plain +=", kClean, kClean),
                              judged("plain +=", kDirty, kClean)};
  EXPECT_EQ(exitStatus(results), 0);
  results.push_back(judged("atomicAdd", kDirty, kDirty));
  EXPECT_EQ(exitStatus(results), 1);
}

TEST(Report, TableAndJsonHoldTheSameRun) {
  const Machine machine{"Some GPU", 90, "1.2 (CUDA 13.0)", "13.0.88"};
  const std::vector<Result> results{judged("lock, no fences", {1000, 17}, kClean)};
  std::ostringstream table;
  writeTable(table, machine, results);
  EXPECT_TRUE(table.str().starts_with("Some GPU (sm_90), driver 1.2 (CUDA 13.0), nvcc 13.0.88\n"));
  EXPECT_TRUE(table.str().ends_with(
      "| missing-sync | lock, no fences | harmful | 1000   |              |              "
      "| 17            |              |              |               | confirmed |\n"
      "\n1 checks, 1 confirmed\n"))
      << table.str();

  std::ostringstream json;
  writeJson(json, machine, results);
  EXPECT_EQ(nlohmann::json::parse(json.str()), nlohmann::json::parse(R"json({
    "version": 1, "gpu": "Some GPU", "computeCapability": 90, "driver": "1.2 (CUDA 13.0)",
    "nvcc": "13.0.88",
    "checks": [{"rule": "missing-sync", "check": "lock, no fences", "claim": "harmful",
                "twin": "lock, both fences", "verdict": "confirmed",
                "places": [{"place": "global blocks", "trials": 1000, "anomalies": 17}]}]})json"));
}

}  // namespace
}  // namespace crl::checks
