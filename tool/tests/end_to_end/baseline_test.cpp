#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Baseline : public testing::Test, protected Sandbox {
 protected:
  Baseline() {
    write("src/a.cu", kLostUpdate);
    write("src/b.cu", kLastWriterWins);
    EXPECT_EQ(lint({"--write-baseline=known.json", "src"}).status, 0);
  }

  RunResult check(const std::string& baseline = "known.json") {
    return lint({"--format=json", "--baseline", baseline, "src"});
  }
};

TEST_F(Baseline, HidesKnownFindingsAfterTheyMove) {
  write("src/a.cu",
        "\xEF\xBB\xBF// New.\r\n\r\n__global__ void count(int* total) {\r\n"
        "\t*total+=1;  // Moved.\r\n}\r\nvoid run(int* p) { count<<<2, 32>>>(p); }");
  const RunResult result = check();
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.json().at("hidden").at("baseline"), 2);
  EXPECT_EQ(run({"env", "-C", "src", CRL_BINARY, "--baseline=../known.json", "."}).status, 0);
}

TEST_F(Baseline, DoesNotHideASecondCopy) {
  std::string twice = kLostUpdate;
  write("src/a.cu", twice.insert(twice.find('}'), "  *total += 1;\n"));
  EXPECT_EQ(check().json().at("findings").size(), 1);
  EXPECT_EQ(lint({"--write-baseline=known.json", "src"}).status, 0);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Baseline, HidesAFileThatIsBeyondAnalysis) {
  write("src/c.cu", kUnreadable);
  EXPECT_EQ(check().status, 2);
  EXPECT_EQ(lint({"--write-baseline=known.json", "src"}).status, 0);
  const RunResult result = check();
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.json().at("files").at(2).at("status"), "failed");
}

TEST_F(Baseline, RewritingDropsWhatWasMendedAndKeepsWhatWasNotLinted) {
  write("src/a.cu", kRaceFree);
  EXPECT_EQ(lint({"--write-baseline=known.json", "src/a.cu"}).status, 0);
  EXPECT_THAT(read("known.json"), Not(HasSubstr("a.cu")));
  EXPECT_THAT(read("known.json"), HasSubstr("b.cu"));
  EXPECT_EQ(lint({"--write-baseline=known.json", "--rules=needs-atomic", "src"}).status, 0);
  EXPECT_THAT(read("known.json"), HasSubstr("b.cu"));
}

TEST_F(Baseline, ComesFromTheProjectFile) {
  write(".cuda-race-lint.yaml", "baseline: known.json");
  EXPECT_EQ(lint({"src"}).status, 0);
  EXPECT_EQ(lint({"--no-baseline", "src"}).status, 1);
}

// Users keep such files, so this text must stay readable.
TEST_F(Baseline, VersionOneOpensHoweverItWasSaved) {
  write("saved.json",
        "\xEF\xBB\xBF{\r\n\t\"known\": [\r\n"
        "\t\t{\"file\":\"src\\/a.cu\",\"kernel\":\"count\",\"rule\":\"needs-atomic\","
        "\"code\":\"*total+=1\",\"count\":2},\r\n"
        "\t\t{\"file\": \"src/\\u0062.cu\", \"kernel\": \"pick\", \"rule\": \"word-width-safe\", "
        "\"code\": \"*winner=threadIdx.x\"}\r\n\t],\r\n\t\"version\": 1\r\n}");
  const RunResult result = check("saved.json");
  EXPECT_EQ(result.status, 0) << result.err << read("known.json");
}

// The baseline and the fingerprints are those of release 0.1.0, which had a finding on each store
// for each kernel.
TEST_F(Baseline, StillHidesFindingsThatHaveMovedOrMerged) {
  std::string source = R"(__device__ void put(int* slot, int v) { *slot = v; }
__global__ void first(int* p) { put(p, threadIdx.x); }
__global__ void second(int* p) { put(p + 1, threadIdx.x); }
__device__ void bump(int* p) { p[threadIdx.x / 2] += 1; }
__global__ void third(int* p) { bump(p); }
__global__ void fourth(int* p) { bump(p); }
)";
  write("a.cu", source);
  write("old.json", R"({
  "version": 1,
  "known": [
    {"file":"a.cu","kernel":"first","rule":"word-width-safe","code":"*slot=v"},
    {"file":"a.cu","kernel":"fourth","rule":"needs-atomic","code":"p[threadIdx.x/2]+=1"},
    {"file":"a.cu","kernel":"second","rule":"word-width-safe","code":"*slot=v"},
    {"file":"a.cu","kernel":"third","rule":"needs-atomic","code":"p[threadIdx.x/2]+=1"}
  ]
})");
  Words fingerprints;
  const json report = lint({"--format=json", "a.cu"}).json();
  for (const json& finding : report.at("findings"))
    fingerprints.push_back(finding.at("fingerprint"));
  EXPECT_THAT(fingerprints, testing::ElementsAre("b25e9d45ca2e8771007bbc1240643eef",
                                                 "e3157b9b5e57c6366086daf98086a863",
                                                 "e8a5a5fdddc1947f0783ee3b66183c6e"));
  EXPECT_THAT(lint({"--baseline=old.json", "a.cu"}).out,
              testing::EndsWith("0 findings: 4 hidden by the baseline\n"));

  write("a.cu", source + "__global__ void fifth(int* p) { bump(p); }\n");
  EXPECT_EQ(lint({"--baseline=old.json", "--format=json", "a.cu"})
                .json()
                .at("findings")
                .at(0)
                .at("kernel"),
            "fifth");
  write("a.cu", source.insert(source.find('\n'), std::string("// NO") + "LINT(cuda-race-*)"));
  EXPECT_THAT(lint({"a.cu"}).out, HasSubstr("2 hidden by comments"));
}

TEST_F(Baseline, AHarmlessFindingHidesNoRealOne) {
  const auto version = [](const std::string& before) {
    return "__global__ void k(float* a, float* b, const int* members, float v) {\n" + before +
           "{ float* p = a + members[threadIdx.x]; *p += v; }\n}\n";
  };
  write("a.cu", version(""));
  EXPECT_EQ(lint({"--write-baseline=new.json", "a.cu"}).status, 0);
  EXPECT_THAT(read("new.json"), HasSubstr(R"("level":"note")"));
  write(
      "old.json",
      R"({"version": 1, "known": [{"file": "a.cu", "kernel": "k", "rule": "needs-atomic", "code": "*p+=v"}]})");
  write("a.cu", version("{ float* p = b; *p += v; }\n"));
  for (const char* baseline : {"old.json", "new.json"})
    EXPECT_THAT(lint({"--baseline", baseline, "a.cu"}).out,
                testing::StartsWith("a.cu:2:17: error"));
  write("a.cu", "__global__ void k(float* p, float v) { *p += v; }");
  EXPECT_EQ(lint({"--baseline=new.json", "a.cu"}).status, 1);
}

TEST_F(Baseline, ARaceThatTurnsOutHarmlessStaysHidden) {
  write("a.cu", kSameValue);
  write(
      "old.json",
      R"({"version": 1, "known": [{"file": "a.cu", "kernel": "mark", "rule": "word-width-safe", "code": "*flag=1"}]})");
  EXPECT_EQ(lint({"--baseline=old.json", "--fail-on=note", "a.cu"}).status, 0);
}

TEST_F(Baseline, AnEntryIsStaleOnlyIfItsCodeWasChecked) {
  write("src/a.cu",
        "#include <absent.h>\n__global__ void count(int* total) { LEADER_ONLY(); *total += 1; }\n");
  write("src/b.cu", kRaceFree + "#ifdef OTHER\n" + kLastWriterWins + "#endif\n");
  EXPECT_EQ(check().json().at("staleBaselineEntries"), 0);
  lint({"--write-baseline=known.json", "src"});
  EXPECT_THAT(read("known.json"), testing::AllOf(HasSubstr("*total+=1"), HasSubstr("*winner")));
  write("src/b.cu", kRaceFree);
  EXPECT_THAT(lint({"--baseline=known.json", "src"}).out, HasSubstr("1 entry no longer matches"));
}

TEST_F(Baseline, ABrokenOneIsRefusedWithItsPosition) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\"version\": 1,\n\"known\": [{\"file\": \"a", "bad.json:2:"},
      {"{\"version\": 7}", "bad.json:1:13: this release reads version 1"},
      {"{\"version\": 1,\n\"known\": [{\"file\": \"a\"}]}", "needs a 'file' and a 'rule'"},
      {"", "bad.json:1:1: a baseline needs a 'version'"},
      {kUnreadable, "UTF-16"}};
  for (const auto& [text, message] : cases) {
    write("bad.json", text);
    const RunResult result = check("bad.json");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace crl::test
