#include <gmock/gmock.h>

#include "lsp/fact_edit.h"
#include "lsp/positions.h"
#include "lsp/verdicts.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::ElementsAre;

TEST(Positions, CountUtf16UnitsAndStayInsideTheText) {
  const SourceText source("\xEF\xBB\xBFé😀 x\r\nab\xE9z\rlast");
  EXPECT_EQ(rangeToShow({"", 1, 8}, source), llvm::lsp::Range({0, 5}, {0, 6}));
  EXPECT_EQ(rangeToEdit({"", 2, 4, 3, 99}, source), llvm::lsp::Range({1, 3}, {2, 4}));
  EXPECT_EQ(source.bytes()[offsetOf({0, 5}, source)], 'x');
  EXPECT_EQ(source.bytes()[offsetOf({0, 99}, source)], '\r');
  EXPECT_EQ(offsetOf({99, 0}, source), source.bytes().size());
}

const std::string kProgram = R"(#define BLOCKS 1

__device__ void put(int* p) { *p = 1; }

__global__ void first(int* p) { put(p); }

__global__ void second(int* p) { *p = 2; }

void runFirst(int* p) { first<<<1, 64>>>(p); }

void runOthers(int* p) { second<<<BLOCKS, 64>>>(p); third<<<1, 1>>>(p); }
)";

Words focusAfter(const std::string& from, const std::string& to) {
  std::string text = kProgram;
  const SourceText after(text.replace(text.find(from), from.size(), to));
  const Focus focus = focusOf(LineChange(SourceText(kProgram), after), "a.cu", after);
  Words kernels;
  for (const char* name : {"first", "second", "third"}) {
    if (focus.covers(name, {})) kernels.emplace_back(name);
  }
  return kernels;
}

TEST(Focus, HasTheKernelsThatAnEditBearsOn) {
  EXPECT_THAT(focusAfter("*p = 2", "*p += 2"), ElementsAre("second"));
  EXPECT_THAT(focusAfter("*p = 1;", ""), ElementsAre("first"));
  EXPECT_THAT(focusAfter("*p = 1;", "if (p[0"), ElementsAre("first"));
  EXPECT_THAT(focusAfter("first<<<1", "first<<<2"), ElementsAre("first"));
  EXPECT_THAT(focusAfter("BLOCKS 1", "BLOCKS 2"), ElementsAre("second", "third"));
}

TEST(Verdicts, OfOtherKernelsFollowTheirLinesAndTheRestAreReplaced) {
  const auto on = [](const std::string& kernel, unsigned line,
                     Verdicts& verdicts) -> KernelReport& {
    const Location at{"a.cu", line, 1, line, 2};
    verdicts.findings.push_back({.kernel = kernel, .location = at});
    return verdicts.kernels.emplace_back(KernelReport{.name = kernel, .location = at});
  };
  Verdicts earlier;
  on("above", 1, earlier);
  on("deleted", 2, earlier);
  on("below", 3, earlier);
  on("launched", 4, earlier).evidence = KernelReport::Evidence::Launched;
  on("mended", 5, earlier);
  move(earlier, "a.cu",
       LineChange(SourceText("1\n2\n3\n4\n5\n"), SourceText("1\nx\ny\n3\n4\n5\n")));
  Verdicts focused;
  on("new", 2, focused);
  focused.kernels.push_back({.name = "launched", .location = {"a.cu", 5, 1, 5, 2}});
  focused.kernels.push_back({.name = "mended", .location = {"a.cu", 6, 1, 6, 2}});

  Words left;
  for (const Finding& finding : complete(focused, earlier, {}).findings)
    left.push_back(finding.kernel + ":" + std::to_string(finding.location.line));
  EXPECT_THAT(left, ElementsAre("new:2", "above:1", "below:4", "launched:5"));
}

TEST(Verdicts, ThatAQuickCheckGotWrongAreLeftToTheFullOne) {
  const auto with = [](const std::string& message) {
    return Verdicts{{{.kernel = "k", .message = message}}, {{.name = "k", .location = {"a.cu"}}}};
  };
  Doubts doubts;
  addDifferences(with("ruled out by a caller"), with("only on sm_90"), doubts);
  EXPECT_THAT(complete(with("ruled out by a caller"), with("only on sm_90"), doubts).findings,
              ElementsAre(testing::Field(&Finding::message, "only on sm_90")));
}

TEST(Verdicts, OnStreamsOutlastAQuickCheck) {
  const Verdicts focused{{}, {{.name = "k", .location = {"a.cu"}}}};
  Verdicts earlier = focused;
  earlier.findings = {{.rule = "stream-race", .kernel = "k"},
                      {.rule = "missing-sync", .kernel = "k"}};
  EXPECT_THAT(complete(focused, earlier, {}).findings,
              ElementsAre(testing::Field(&Finding::rule, "stream-race")));
}

TEST(Facts, GoIntoAnyLayoutOfTheProjectFile) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "kernels:\n  k:\n    assume: [\"n > 0\"]\n"},
      {"# Ours\r\nversion: 1",
       "# Ours\r\nversion: 1\r\nkernels:\r\n  k:\r\n    assume: [\"n > 0\"]\r\n"},
      {"{version: 1}", "{kernels: {k: {assume: [\"n > 0\"]}}, version: 1}"},
      {"kernels:  # none\nversion: 1\n",
       "kernels: {k: {assume: [\"n > 0\"]}}  # none\nversion: 1\n"},
      {"kernels:\n    j: {}\n", "kernels:\n    k:\n      assume: [\"n > 0\"]\n    j: {}\n"},
      {"kernels: {j: {}, 'k': {}}", "kernels: {j: {}, 'k': {assume: [\"n > 0\"]}}"},
      {"kernels:\n  k:\n    block-dim: 4\n",
       "kernels:\n  k:\n    assume: [\"n > 0\"]\n    block-dim: 4\n"},
      {"kernels:\n  k:\n    assume: [m]\n", "kernels:\n  k:\n    assume: [\"n > 0\", m]\n"},
      {"kernels:\n  k:\n    assume:\n    - m\n",
       "kernels:\n  k:\n    assume:\n    - \"n > 0\"\n    - m\n"},
      {"kernels:\n  k:\n    assume: a[0] < b # c\n",
       "kernels:\n  k:\n    assume: [\"n > 0\", \"a[0] < b\"] # c\n"},
  };
  for (const auto& [before, after] : cases)
    EXPECT_EQ(withFact(before, "k", {"assume", "n > 0"}), after);
}

TEST(Facts, MakeAProjectFileAndLeaveABrokenOneAlone) {
  const Sandbox sandbox;
  EXPECT_FALSE(
      llvm::errorToBool(stateFact(sandbox.path("new.yaml"), "k", {"no-duplicates", "ids"})));
  EXPECT_EQ(sandbox.read("new.yaml"), "version: 1\nkernels:\n  k:\n    no-duplicates: [ids]\n");
  sandbox.write("p.yaml", "kernels: [\n");
  EXPECT_TRUE(llvm::errorToBool(stateFact(sandbox.path("p.yaml"), "k", {"assume", "n > 0"})));
  EXPECT_EQ(sandbox.read("p.yaml"), "kernels: [\n");
}

}  // namespace
}  // namespace crl::test
