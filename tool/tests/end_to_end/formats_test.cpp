#include <gmock/gmock.h>

#include <cstdlib>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const std::string kReadsTooEarly = R"(__device__ void put(int* slot, int v) { *slot = v; }
__global__ void shift(int* out) {
  __shared__ int s[64];
  put(&s[threadIdx.x], threadIdx.x);
  out[threadIdx.x] = s[63 - threadIdx.x];
}
__global__ void wait(int* out) {
  if (threadIdx.x < 7) __syncthreads();
}
void run(int* p) { shift<<<1, 64>>>(p); wait<<<1, 64>>>(p); }
)";

/// A tree whose report has every optional part.
class Formats : public testing::Test, protected Sandbox {
 protected:
  Formats() {
    write("a 100% \xC3\xA9.cu", kLostUpdate);
    write("b.cu", kReadsTooEarly);
    write("c.cu", kUnreadable);
    write("d.cu", "#include <absent/header.h>\n" + kSameValue);
  }
};

TEST_F(Formats, JsonFollowsThePublishedSchema) {
  const auto validate = [&](const json& report) {
    write("report.json", report.dump());
    return run({"/usr/bin/python3", "-m", "jsonschema", "-i", "report.json",
                CRL_SOURCE_DIR "/docs/report.schema.json"});
  };
  if (run({"/usr/bin/python3", "-c", "import jsonschema"}).status != 0) {
    GTEST_SKIP() << "python3-jsonschema is not installed";
  }
  json report = lint({"--format=json", "."}).json();
  ASSERT_EQ(report.at("findings").size(), 4);
  const RunResult result = validate(report);
  EXPECT_EQ(result.status, 0) << result.err;
  report["findings"][0]["level"] = "fatal";
  EXPECT_EQ(validate(report).status, 1);
}

TEST_F(Formats, SarifHasBothAccessesTheWitnessTheFixAndTheGaps) {
  const json sarif = lint({"--format=sarif", "."}).json().at("runs").at(0);
  const auto lineOf = [](const json& location) {
    return location.at("physicalLocation").at("region").at("startLine");
  };
  const json& update = sarif.at("results").at(0);
  EXPECT_EQ(
      sarif.at("tool").at("driver").at("rules").at(update.at("ruleIndex").get<int>()).at("id"),
      "needs-atomic");
  EXPECT_EQ(
      update.at("/fixes/0/artifactChanges/0/replacements/0/insertedContent/text"_json_pointer),
      "atomicAdd(total, 1)");

  const json& race = sarif.at("results").at(1);
  EXPECT_EQ(lineOf(race.at("locations").at(0)), 4);
  EXPECT_EQ(lineOf(race.at("relatedLocations").at(0)), 5);
  std::vector<int> steps;
  for (const json& step : race.at("/codeFlows/0/threadFlows/0/locations"_json_pointer)) {
    steps.push_back(lineOf(step.at("location")));
  }
  EXPECT_THAT(steps, testing::ElementsAre(4, 1, 5));

  const json& invocation = sarif.at("invocations").at(0);
  EXPECT_EQ(invocation.at("executionSuccessful"), false);
  EXPECT_THAT(invocation.at("toolExecutionNotifications").dump(),
              testing::AllOf(HasSubstr("UTF-16"), HasSubstr("absent/header.h")));
}

TEST_F(Formats, MicrosoftsValidatorAcceptsTheSarif) {
  const char* validator = std::getenv("SARIF_MULTITOOL");
  if (validator == nullptr) GTEST_SKIP() << "SARIF_MULTITOOL is not set; see .ci/run";
  // The one rule that would use the network.
  write("offline.xml", R"(<Properties><Properties Key="SARIF2006.UrisShouldBeReachable.Options">
    <Property Key="RuleEnabled" Value="Disabled" Type="Driver.RuleEnabledState"/>
    </Properties></Properties>)");
  const auto validate = [&](const json& sarif) {
    write("report.sarif", sarif.dump(2));
    return run({"env", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", validator, "validate",
                "report.sarif", "--rule-kind", "Sarif;Ghas", "--config", "offline.xml"})
        .out;
  };
  json sarif = lint({"--format=sarif", "."}).json();
  ASSERT_EQ(sarif.at("runs").at(0).at("results").size(), 4);
  // Its exit status is 0 even for an invalid log.
  EXPECT_THAT(validate(sarif), testing::AllOf(HasSubstr("Analysis completed successfully"),
                                              Not(HasSubstr(" error "))));
  sarif["runs"][0]["results"][0]["ruleIndex"] = 99;
  EXPECT_THAT(validate(sarif), HasSubstr(" error "));
}

TEST_F(Formats, TheGitHubActionAnnotatesAndWritesSarif) {
  const RunResult result =
      run({"env", "PATH=" CRL_BUILD_DIR "/bin:" + std::string(std::getenv("PATH")),
           "INPUT_PATHS=a 100% \xC3\xA9.cu\nb.cu\n", "INPUT_SARIF=my report.sarif",
           "INPUT_ARGUMENTS=--rules 'needs-atomic, divergent-barrier'",
           CRL_SOURCE_DIR "/scripts/github-action"});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, testing::StartsWith("::error file=a 100%25 \xC3\xA9.cu,line=2,"));
  EXPECT_EQ(json::parse(read("my report.sarif")).at("runs").at(0).at("results").size(), 2);
}

TEST_F(Formats, FingerprintsDifferAndSurviveMovedLines) {
  const auto fingerprints = [&] {
    std::set<std::string> all;
    for (const json& issue : lint({"--format=gitlab", "twins.cu"}).json()) {
      all.insert(issue.at("fingerprint").get<std::string>());
    }
    return all;
  };
  std::string twins = kLostUpdate;
  write("twins.cu", twins.insert(twins.find('}'), "  *total += 1;\n"));
  const std::set<std::string> before = fingerprints();
  EXPECT_EQ(before.size(), 2);
  write("twins.cu", "\n\n" + twins);
  EXPECT_EQ(fingerprints(), before);
}

}  // namespace
}  // namespace crl::test
