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
