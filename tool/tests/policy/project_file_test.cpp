#include "policy/project_file.h"

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectFile : public testing::Test {
 protected:
  llvm::Expected<Settings> read(const std::string& text) {
    sandbox_.write("p.yaml", text);
    return readProjectFile(sandbox_.path("p.yaml"));
  }

  std::string errorIn(const std::string& text) { return llvm::toString(read(text).takeError()); }

  Sandbox sandbox_;
};

TEST_F(ProjectFile, SetsEverythingRelativeToItsFolder) {
  llvm::Expected<Settings> settings = read(R"(version: 1
exclude: [third_party/, /gen/*.cu]
flags: [-Iinclude, -isystem /opt/x, "-DNAME='a b'", -include, pre.h]
build-dir: out
baseline: known.json
fail-on: never
rules:
  benign-same-value: off
  word-width-safe: error
block-dim: 128
kernels:
  blur: {block-dim: [16, 16], grid-dim: "4,2"}
)");
  ASSERT_TRUE(static_cast<bool>(settings)) << llvm::toString(settings.takeError());
  const std::string root = sandbox_.path();
  EXPECT_THAT(settings->excludes, ElementsAre("third_party/", root + "/gen/*.cu"));
  EXPECT_EQ(settings->compilerFlags.at(0).directory, root);
  EXPECT_THAT(settings->compilerFlags.at(0).words,
              ElementsAre("-Iinclude", "-isystem", "/opt/x", "-DNAME=a b", "-include", "pre.h"));
  EXPECT_EQ(settings->buildDir, root + "/out");
  EXPECT_EQ(settings->baseline, root + "/known.json");
  EXPECT_EQ(settings->failOn.value().level, std::nullopt);
  EXPECT_EQ(settings->levels,
            (RuleLevels{{"benign-same-value", std::nullopt}, {"word-width-safe", Level::Error}}));
  EXPECT_EQ(settings->stated.shape.block, (Dim3{128, 1, 1}));
  EXPECT_EQ(settings->stated.kernels.at("blur").shape.block, (Dim3{16, 16, 1}));
  EXPECT_EQ(settings->stated.kernels.at("blur").shape.grid, (Dim3{4, 2, 1}));
}

TEST_F(ProjectFile, ReadsAlikeHoweverItWasSaved) {
  for (const char* text : {"exclude:\n  - old\n",
                           "\xEF\xBB\xBF"
                           "exclude:\r\n  - old\r\n",
                           "exclude: old", "# caf\xE9\nexclude: [old]  # \xE6\x97\xA7\n",
                           "---\nexclude: ['old']\n...\n", "{\"exclude\": [\"old\"]}"}) {
    llvm::Expected<Settings> settings = read(text);
    ASSERT_TRUE(static_cast<bool>(settings)) << llvm::toString(settings.takeError());
    EXPECT_THAT(settings->excludes, ElementsAre("old")) << text;
  }
  EXPECT_EQ(errorIn(""), "");
  EXPECT_EQ(errorIn("# nothing yet\nrules:\n"), "");
}

TEST_F(ProjectFile, ErrorsGiveThePositionAndTheCause) {
  EXPECT_THAT(errorIn("version: 1\nexlude: [a]"), HasSubstr("p.yaml:2:1: unknown key 'exlude'"));
  EXPECT_THAT(errorIn("kernels:\n  k:\n    block: 4"), HasSubstr(":3:5: unknown key 'block'"));
  EXPECT_THAT(errorIn("rules:\n  need-atomic: off"), HasSubstr(":2:3: unknown rule 'need-atomic'"));
  EXPECT_THAT(errorIn("rules:\n  needs-atomic: no"), HasSubstr(":2:17: expected off, note"));
  EXPECT_THAT(errorIn("block-dim: [64, 64]"), HasSubstr("at most 1024 threads"));
  EXPECT_THAT(errorIn("flags: a\nflags: b"), HasSubstr(":2:1: the key 'flags' stands twice"));
  EXPECT_THAT(errorIn("version: 2"), HasSubstr("not version 2"));
  EXPECT_THAT(errorIn("exclude: [a"), HasSubstr("p.yaml:1:"));
  EXPECT_THAT(errorIn("exclude:\n  - *.cuh\n"),
              HasSubstr("p.yaml:2:5: a value that starts with '*'"));
  EXPECT_THAT(errorIn("rules:\n\tneeds-atomic: off\n\tmissing-sync: off"), HasSubstr("not tabs"));
  EXPECT_THAT(errorIn("baseline:\n\nversion: 1"), HasSubstr(":1:1: expected a single value"));
  EXPECT_THAT(errorIn("baseline: ''"), HasSubstr(":1:11: expected a path"));
  EXPECT_THAT(errorIn("version:\u00A01"), HasSubstr("no-break space"));
  EXPECT_THAT(errorIn("- a"), HasSubstr("expected 'key: value'"));
  EXPECT_THAT(errorIn(std::string("\xFF\xFEv\0", 4)), HasSubstr("UTF-16"));
}

TEST_F(ProjectFile, StatesFactsOfAKernel) {
  llvm::Expected<Settings> settings = read(R"(kernels:
  k:
    assume:
      - pitch >= p.sizes[ 1 ] * -2 && !(n % blockDim.x)
    no-duplicates: members
    may-alias: [in, out, [p.a, p.b]]
    instances: ["<float, 128>", [int, 64]]
)");
  ASSERT_TRUE(static_cast<bool>(settings)) << llvm::toString(settings.takeError());
  const StatedKernel& kernel = settings->stated.kernels.at("k");
  using Kind = Formula::Kind;
  const auto& [statement, condition] = kernel.relations.at(0);
  EXPECT_EQ(statement.location, (Location{sandbox_.path("p.yaml"), 4, 9, 4, 56}));
  ASSERT_EQ(condition.kind, Kind::And);
  const Formula& bound = condition.operands[0];
  ASSERT_EQ(bound.kind, Kind::LessOrEqual);
  EXPECT_EQ(bound.operands[0].kind, Kind::Multiply);
  EXPECT_EQ(bound.operands[0].operands.at(0).name, "p.sizes[1]");
  EXPECT_EQ(bound.operands[1].name, "pitch");
  EXPECT_EQ(condition.operands[1].operands.at(0).kind, Kind::Remainder);
  const auto named = [](const char* text) { return testing::Field(&Statement::text, text); };
  EXPECT_THAT(kernel.uniqueTables, ElementsAre(named("members")));
  EXPECT_THAT(kernel.aliases, ElementsAre(ElementsAre(named("p.a"), named("p.b")),
                                          ElementsAre(named("in"), named("out"))));
  EXPECT_THAT(kernel.instances, ElementsAre(named("float, 128"), named("int, 64")));
}

TEST_F(ProjectFile, AFactThatCannotBeReadIsAnError) {
  const std::pair<std::string, const char*> cases[] = {
      {"assume: n = 4", ":1:23: unexpected text at '= 4'"},
      {"assume: 0 < n < 4", "'&&' between two comparisons"},
      {"assume: n & 3 == 0", "needs parentheses"},
      {"assume: n % 0", "division by zero"},
      {"assume: (n + ", "expected a name at the end"},
      {"assume: 1 < 2", "names no argument"},
      {"assume: n < 1.5", "unexpected text"},
      {"assume: n < 99999999999999999999", "whole number"},
      {"assume: " + std::string(9000, '('), "too long"},
      {"no-duplicates: a + b", "unexpected text"},
      {"may-alias: [in]", "two or more"},
      {"instances: 'int>; int x<'", "expected template arguments"}};
  for (const auto& [fact, message] : cases)
    EXPECT_THAT(errorIn("kernels: {k: {" + fact + "}}"), HasSubstr(message));
}

TEST_F(ProjectFile, AKernelsLevelOverrulesItsPathsAndThatTheFiles) {
  const Settings settings = llvm::cantFail(read(R"(rules: {needs-atomic: off}
paths:
  old/: {rules: {needs-atomic: note}}
  /old/kept.cu: {rules: {needs-atomic: warning}}
kernels: {strict: {rules: {needs-atomic: error}}}
)"));
  const auto levelAt = [&](const char* file, const char* kernel) {
    return levelsAt(settings, sandbox_.path(file), kernel).at("needs-atomic");
  };
  EXPECT_EQ(levelAt("a.cu", "k"), std::nullopt);
  EXPECT_EQ(levelAt("src/old/a.cu", "k"), Level::Note);
  EXPECT_EQ(levelAt("old/kept.cu", "k"), Level::Warning);
  EXPECT_EQ(levelAt("old/kept.cu", "strict"), Level::Error);
}

}  // namespace
}  // namespace crl::test
