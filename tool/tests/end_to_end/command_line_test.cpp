#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class CommandLine : public testing::Test, protected Sandbox {
 protected:
  CommandLine() {
    write("error.cu", kLostUpdate);
    write("warning.cu", kLastWriterWins);
    write("note.cu", kSameValue);
    write("clean.cu", kRaceFree);
  }

  void expectRefusal(const Words& arguments, const std::string& cause) {
    test::expectRefusal(lint(arguments), cause);
  }

  json findings(Words arguments) {
    arguments.insert(arguments.begin(), "--format=json");
    return lint(arguments).json().at("findings");
  }
};

TEST_F(CommandLine, StatusFollowsTheWorstFinding) {
  EXPECT_EQ(lint({"clean.cu"}).status, 0);
  EXPECT_EQ(lint({"note.cu"}).status, 0);
  EXPECT_EQ(lint({"warning.cu"}).status, 1);
  EXPECT_EQ(lint({"clean.cu", "error.cu"}).status, 1);
  EXPECT_EQ(lint({"--fail-on=note", "note.cu"}).status, 1);
  EXPECT_EQ(lint({"--fail-on", "error", "warning.cu"}).status, 0);
  EXPECT_EQ(lint({"error.cu", "--fail-on=never"}).status, 0);
}

TEST_F(CommandLine, TextLooksLikeACompilersAndEndsInASummary) {
  const RunResult result = lint({"error.cu", "clean.cu"});
  EXPECT_THAT(result.out, StartsWith("error.cu:2:3: error: "));
  EXPECT_THAT(result.out,
              AllOf(HasSubstr(" [needs-atomic]\n    2 |   *total += 1;\n      |   ^~~"),
                    HasSubstr("      |   atomicAdd(total, 1)\n"), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(result.out, testing::EndsWith("2 kernels in 2 files: 2 analysed\n"
                                            "2 stores: 1 race-free, 1 needs-atomic, 0 undecided\n"
                                            "1 finding: 1 error, 1 fixable with --fix\n"));
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(lint({"--color=always", "error.cu"}).out, HasSubstr("\x1B["));
  EXPECT_THAT(lint({"--all-stores", "clean.cu"}).out, HasSubstr("clean.cu:2:3: race-free: 'out["));
}

TEST_F(CommandLine, BadUsageGetsOneLine) {
  expectRefusal({}, "name a file or a folder");
  expectRefusal({"absent.cu"}, "absent.cu");
  write("notes.txt", "hello");
  expectRefusal({"notes.txt"}, "notes.txt");
  expectRefusal({"--fromat=json", "clean.cu"}, "did you mean '--format'");
  expectRefusal({"-Iinclude", "clean.cu"}, "compiler flags go after '--'");
  expectRefusal({"clean.cu", "--", "-Iinclude", "--format=json"}, "put it before '--'");
  expectRefusal({"clean.cu", "--", "-Iinclude", "error.cu"}, "put it before '--'");
  expectRefusal({"--format=xml", "clean.cu"}, "not 'xml'");
  expectRefusal({"clean.cu", "-o"}, "-o needs a value");
  expectRefusal({"--fix=no", "clean.cu"}, "--fix takes no value");
  expectRefusal({"-j", "-1", "clean.cu"}, "expected a number");
  expectRefusal({"--block-dim=0", "clean.cu"}, "positive");
  expectRefusal({"--block-dim=1,1,1,1", "clean.cu"}, "X[,Y[,Z]]");
  expectRefusal({"--shard=3/2", "clean.cu"}, "I/N");
  expectRefusal({"--explain", "races"}, "unknown rule 'races'");
  expectRefusal({"--baseline=absent.json", "clean.cu"}, "absent.json");
  write(".cuda-race-lint.yaml", "\nfailon: note\n");
  expectRefusal({"clean.cu"}, "error: .cuda-race-lint.yaml:2:1: unknown key 'failon'");
}

TEST_F(CommandLine, CodeThatWasNotAnalysedNeverReadsAsClean) {
  write("utf16.cu", kUnreadable);
  const RunResult text = lint({"--fail-on=never", "utf16.cu", "error.cu"});
  EXPECT_EQ(text.status, 2);
  EXPECT_THAT(text.out, AllOf(HasSubstr("UTF-16"), HasSubstr("1 file not analysed"),
                              HasSubstr("[needs-atomic]")));
  for (const char* format : {"json", "sarif", "gitlab", "github"}) {
    const RunResult result = lint({"--format", format, "utf16.cu"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.out, HasSubstr("UTF-16")) << format;
    EXPECT_THAT(result.err, HasSubstr("utf16.cu")) << format;
  }
}

TEST_F(CommandLine, ExplainsARuleAndDocumentsEachOption) {
  EXPECT_EQ(lint({"--explain", "needs-atomic"}).out,
            readFile(CRL_SOURCE_DIR "/rules/needs-atomic.md"));
  for (const char* name : {"undecided", "tested", "not-analysed", "race-free", "no-alias", "layout",
                           "starts-clear", "matrix-sync"})
    EXPECT_THAT(lint({"--explain", name}).out, StartsWith("# " + std::string(name) + "\n\n"));
  EXPECT_THAT(lint({"--explain", "layout"}).out, HasSubstr("case, state the relation."));
  EXPECT_THAT(lint({"--explain", "no-alias"}).out,
              AllOf(HasSubstr("passed twice"), Not(HasSubstr("unused-dimension"))));
  const std::string page = readFile(CRL_SOURCE_DIR "/docs/command-line.md");
  std::istringstream help(lint({"--help"}).out);
  int options = 0;
  for (std::string word; help >> word;) {
    if (!word.starts_with("--")) continue;
    EXPECT_THAT(page, HasSubstr(word));
    ++options;
  }
  EXPECT_GT(options, 20);
}

TEST_F(CommandLine, RulesAreChosenAndRelevelled) {
  EXPECT_EQ(findings({"."}).size(), 3);
  EXPECT_EQ(findings({"--rules=needs-atomic,missing-sync", "."}).size(), 1);
  EXPECT_EQ(findings({"--disable=needs-atomic", "."}).size(), 2);
  write(".cuda-race-lint.yaml", "rules: {needs-atomic: off, benign-same-value: error}");
  EXPECT_EQ(lint({"error.cu"}).status, 0);
  EXPECT_EQ(lint({"--rules=needs-atomic", "error.cu"}).status, 1);
  EXPECT_EQ(findings({"note.cu"}).at(0).at("level"), "error");
  EXPECT_EQ(lint({"--no-config", "note.cu"}).status, 0);
}

TEST_F(CommandLine, TheProjectFileAppliesFromAnyFolder) {
  write("p/.cuda-race-lint.yaml",
        "exclude: [src/old]\nflags: [-DENABLED]\nkernels: {tally: {grid-dim: 1}}\n");
  write("p/src/old/a.cu", kLostUpdate);
  write("p/src/tally.cu", kRacesBetweenBlocks);
  write("p/src/pick.cu", "#ifdef ENABLED\n" + kLastWriterWins + "#endif\n");
  const json found = findings({"p"});
  ASSERT_EQ(found.size(), 1) << found;
  EXPECT_EQ(found[0].at("file"), "p/src/pick.cu");
  EXPECT_EQ(lint({"--no-config", "--grid-dim=2", "p/src/tally.cu"}).status, 1);
  EXPECT_EQ(lint({"--no-config", "--grid-dim=1", "p/src/tally.cu"}).status, 0);
  EXPECT_EQ(lint({"p"}).err, "");
  write("p/.cuda-race-lint.yaml", "kernels: {taly: {grid-dim: 1}}");
  EXPECT_THAT(lint({"p"}).err, HasSubstr("no kernel is named 'taly'"));
}

TEST_F(CommandLine, TheProjectFilesFlagsAreRelativeToIt) {
  write("p/.cuda-race-lint.yaml",
        "flags: [-idirafter right, -include cstdio, '@more.rsp', -arch=sm_80]\n");
  write("p/more.rsp", "-DLISTED");
  write("p/right/name.h", "#define NAME right\n");
  write("p/include/name.h", "#define NAME guessed\n");
  write("p/a.cu",
        "#include <name.h>\n#if LISTED && __CUDA_ARCH__ == 900\n"
        "__global__ void NAME() {}\n#endif\n");
  const json report = lint({"--format=json", "p", "--", "-arch=sm_90"}).json();
  EXPECT_EQ(report.at("files").at(0).at("status"), "ok") << report;
  EXPECT_EQ(report.at("kernels").at(0).at("name"), "right");
}

TEST_F(CommandLine, ShardsTogetherEqualTheWholeRun) {
  std::multiset<json> parts;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    for (const json& finding : findings({"--shard", shard, "."})) parts.insert(finding);
  }
  const json whole = findings({"."});
  EXPECT_EQ(parts.size(), 3);
  EXPECT_EQ(parts, std::multiset<json>(whole.begin(), whole.end()));
}

TEST_F(CommandLine, MacrosAreReportedWhereTheUserWroteThem) {
  write("macros.cu", R"(#define TWICE(code) code; code
#define BUMP(p) p[1]++
__global__ void k(int* a) {
  TWICE(a[0]++);
  BUMP(a);
}
void run(int* a) { k<<<1, 64>>>(a); }
)");
  const json found = findings({"macros.cu"});
  ASSERT_EQ(found.size(), 2) << found;
  EXPECT_EQ(found[0].at("line"), 4);
  EXPECT_EQ(found[0].at("column"), 9);
  EXPECT_EQ(found[1].at("line"), 5);
  EXPECT_EQ(found[1].at("column"), 3);
}

TEST_F(CommandLine, ALongRowOfUpdatesKeepsItsClass) {
  std::string source = "__global__ void k(int* p, int x) {\n";
  for (int line = 0; line < 400; ++line) source += "p[0] += x;\n";
  write("row.cu", source + "}\nvoid run(int* p) { k<<<2, 32>>>(p, 3); }\n");
  EXPECT_THAT(lint({"row.cu"}).out, HasSubstr("400 stores: 400 needs-atomic"));
}

TEST_F(CommandLine, OneRunWritesTextAndReports) {
  const RunResult toFile = lint({"--format=json", "-o", "out.json", "error.cu"});
  EXPECT_EQ(toFile.status, 1);
  EXPECT_EQ(toFile.out, "");
  EXPECT_THAT(toFile.err, StartsWith("error.cu:2:3: error: "));
  EXPECT_EQ(read("out.json"), lint({"--format=json", "error.cu"}).out);
  EXPECT_EQ(lint({"-q", "-o", "out.txt", "error.cu"}).err, "");

  EXPECT_EQ(lint({"--report=sarif:a", "--report=gitlab:b", "error.cu"}).out, read("out.txt"));
  EXPECT_EQ(json::parse(read("a")).at("version"), "2.1.0");
  EXPECT_EQ(json::parse(read("b")).at(0).at("check_name"), "needs-atomic");
}

TEST_F(CommandLine, AReportNeverReplacesAnInput) {
  expectRefusal({"-o", "error.cu", "clean.cu"}, "source file");
  expectRefusal({"-o", "a", "--report=json:./a", "clean.cu"}, "something else");
  expectRefusal({"-o", "absent/out", "clean.cu"}, "folder does not exist");
  expectRefusal({"-o", ".", "clean.cu"}, "it is a folder");
  write("header.hh", "int x;");
  expectRefusal({"-o", "header.hh", "clean.cu"}, "source file");
  write("commands.json", "[]");
  expectRefusal({"-p", "commands.json", "-o", "commands.json", "clean.cu"}, "something else");
  write("Makefile", "all:\n");
  expectRefusal({"-o", "Makefile", "clean.cu"}, "not a report");
  expectRefusal({"--report=json:Makefile", "clean.cu"}, "not a report");
  for (const char* format : {"text", "json", "text"})
    EXPECT_EQ(lint({"--format", format, "-o", "earlier", "clean.cu"}).status, 0);
  write("data.json", R"({"name": "mine"})");
  expectRefusal({"--write-baseline=data.json", "clean.cu"}, "data.json:1:2: unknown key 'name'");
  EXPECT_EQ(read("error.cu"), kLostUpdate);
}

TEST_F(CommandLine, AReportGoesThroughALinkThatLeadsNowhereYet) {
  std::filesystem::create_symlink("report", path("link"));
  EXPECT_EQ(lint({"-o", "link", "clean.cu"}).status, 0);
  EXPECT_THAT(read("report"), HasSubstr("0 findings"));
  std::filesystem::create_symlink("loop", path("loop"));
  expectRefusal({"-q", "-o", "loop", "clean.cu"}, "cannot write 'loop'");
}

TEST_F(CommandLine, AFailedWriteIsStatusTwoAndLeavesTheOldReport) {
  EXPECT_EQ(lint({"-o", "/dev/full", "clean.cu"}).status, 2);
  EXPECT_EQ(run({"sh", "-c", "\"$0\" clean.cu >/dev/full", CRL_BINARY}).status, 2);

  const std::string old = "a.cu:1:1: error: old [needs-atomic]\n";
  write("out/report", old);
  const RunResult cutShort = run({"prlimit", "--fsize=2000", CRL_BINARY, "-q", "--format=sarif",
                                  "--no-cache", "-o", "out/report", "clean.cu"});
  EXPECT_EQ(cutShort.status, 2);
  EXPECT_THAT(cutShort.err, HasSubstr("cannot write 'out/report'"));
  EXPECT_EQ(read("out/report"), old);
  EXPECT_EQ(run({"ls", "-A", "out"}).out, "report\n");
}

}  // namespace
}  // namespace crl::test
