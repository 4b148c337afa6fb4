#include "report/report.h"

#include <gmock/gmock.h>

#include "report/snippet.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// One finding, whose path, source line and message hold what each format gives a meaning to.
class AwkwardText : public testing::Test {
 protected:
  AwkwardText() {
    const std::string name = "a \"b\",%41::\xC3\xA9\xE9\n.cu";
    sandbox_.write(name, "/*\xF0\x9F\x98\x80\x1B\xE9*/ x += 1;\n");
    Finding& finding = outcome_.findings.emplace_back();
    finding.rule = "needs-atomic";
    finding.location = {sandbox_.path(name), 1, 12, 1, 18};
    finding.occurrences = {{finding.rule, "", finding.location}};
    finding.message = "'f[0](1){0}' 100% \x1B[2J \xE9";
  }

  std::string render(ReportWriter writer, bool colour = false) {
    std::string text;
    llvm::raw_string_ostream out(text);
    writer({outcome_, sources_, sandbox_.path(), false, colour}, out);
    return text;
  }

  Sandbox sandbox_;
  SourceTexts sources_;
  LintOutcome outcome_;
};

TEST_F(AwkwardText, CannotSteerATerminal) {
  EXPECT_THAT(render(writeText),
              StartsWith("a \"b\",%41::\xC3\xA9<E9><U+000A>.cu:1:12: error: 'f[0](1){0}' 100% "
                         "<U+001B>[2J <E9> [needs-atomic]\n"
                         "    1 | /*\xF0\x9F\x98\x80<U+001B><E9>*/ x += 1;\n"
                         "      |                    ^~~~~~\n"));
  EXPECT_THAT(render(writeText, true), HasSubstr("\x1B[1;31merror:"));
  EXPECT_THAT(render(writeText, true), Not(HasSubstr("\x1B[2J")));
}

TEST_F(AwkwardText, StaysOneGitHubCommand) {
  EXPECT_EQ(render(writeGitHub),
            "::error file=a \"b\"%2C%2541%3A%3A\xC3\xA9<E9>%0A.cu,line=1,endLine=1,col=10,"
            "endColumn=16,title=needs-atomic::'f[0](1){0}' 100%25 <U+001B>[2J <E9>\n");
}

TEST_F(AwkwardText, IsValidInJson) {
  const std::string path = "a \"b\",%41::\xC3\xA9\xEF\xBF\xBD\n.cu";
  EXPECT_EQ(json::parse(render(writeJson))["findings"][0]["file"], path);
  EXPECT_EQ(json::parse(render(writeGitLab))[0]["location"]["path"], path);
}

TEST_F(AwkwardText, IsNeitherLinkNorPlaceholderInSarif) {
  json result = json::parse(render(writeSarif))["runs"][0]["results"][0];
  EXPECT_THAT(result["message"]["text"].get<std::string>(), StartsWith("'f[0] (1){{0}}' 100%"));
  json place = result["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], "a%20%22b%22%2C%2541%3A%3A%C3%A9%E9%0A.cu");
  EXPECT_EQ(place["region"]["startColumn"], 10);
}

TEST_F(AwkwardText, IsKnownForAReportInEachFormat) {
  for (const ReportWriter writer :
       {writeText, writeConcise, writeJson, writeSarif, writeGitLab, writeGitHub}) {
    EXPECT_TRUE(isReport(render(writer))) << render(writer);
    EXPECT_FALSE(isReport("My notes\n" + render(writer)));
    EXPECT_FALSE(isReport(render(writer) + "My notes\n"));
  }
  std::string deep;
  for (int level = 0; level < 200'000; ++level) deep += "[ ";
  EXPECT_FALSE(isReport(deep));
  EXPECT_TRUE(isReport(""));
  for (const char* text : {"all:\n\tnvcc a.cu\n", "{\"version\": 1}", "[1]", "[{}]"})
    EXPECT_FALSE(isReport(text)) << text;
}

TEST(Snippet, LinesUpUnderTabsAndWideCharacters) {
  const Snippet snippet = snippetOf("\t/*\xE5\x92\x8C*/\tx++;", {"", 1, 10, 1, 13});
  EXPECT_EQ(snippet.indent, 16);
  EXPECT_EQ(snippet.width, 3);
}

TEST(Snippet, CutsAVeryLongLine) {
  const std::string padding(5000, ' ');
  const Snippet snippet = snippetOf(padding + "x++" + padding, {"", 1, 5001, 1, 5004});
  EXPECT_LT(snippet.text.size(), 400);
  EXPECT_EQ(snippet.text.substr(snippet.indent, snippet.width), "x++");
}

}  // namespace
}  // namespace crl::test
