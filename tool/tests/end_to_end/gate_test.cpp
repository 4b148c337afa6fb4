#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kBroken =
    "#include <absent.h>\n__global__ void broken(int* p) { p[threadIdx.x] = absent::value(); }\n";

const std::string kUndecided = R"(__device__ int elsewhere(int);
__global__ void scatter(int* p) {
  p[elsewhere(threadIdx.x)] = threadIdx.x;
}
)";

/// In two halves, or clang-tidy would take this file's own text for a suppression.
const std::string kComment = std::string("// NO") + "LINT";

class Gate : public testing::Test, protected Sandbox {
 protected:
  void expectInEachFormat(Words arguments, int status, const std::string& text) {
    const Words formats = {"concise", "json", "sarif", "gitlab", "github"};
    for (const std::string& format : formats)
      arguments.push_back("--report=" + format + ":" + format);
    const RunResult result = lint(arguments);
    EXPECT_EQ(result.status, status) << result.out << result.err;
    EXPECT_THAT(result.out, HasSubstr(text));
    for (const std::string& format : formats) EXPECT_THAT(read(format), HasSubstr(text)) << format;
  }

  Words flagged(Words arguments) {
    arguments.insert(arguments.begin(), "--format=json");
    Words lines;
    const json report = lint(arguments).json();
    for (const json& finding : report.at("findings"))
      lines.push_back(finding.value("file", "") + " " + finding.value("level", ""));
    return lines;
  }
};

TEST_F(Gate, AKernelWithAParseErrorFailsUntilItIsAccepted) {
  write("a.cu", kBroken);
  expectInEachFormat({"--fail-on=never", "a.cu"}, 2, "kernel 'broken' was analysed in part");
  EXPECT_EQ(lint({"--write-baseline=known.json", "a.cu"}).status, 0);
  EXPECT_EQ(lint({"--baseline=known.json", "--fail-on=undecided", "a.cu"}).status, 0);
  std::string commented = kBroken;
  write("a.cu", commented.insert(kBroken.size() - 1, kComment + "(cuda-race-not-analysed)"));
  EXPECT_EQ(lint({"a.cu"}).status, 0);
}

TEST_F(Gate, SoDoesOnePastALimit) {
  write("a.cu", R"(__device__ int elsewhere(int);
    __device__ void down(int* p, int n) { if (n > 0) down(p + elsewhere(n), n - 1); *p = n; }
    __global__ void deep(int* p, int n) { down(p + threadIdx.x, n); })");
  expectInEachFormat({"a.cu"}, 2, "kernel 'deep' was analysed in part");
}

TEST_F(Gate, SoDoesARunThatLeavesNoKernel) {
  write("a.cu", kRaceFree);
  expectInEachFormat({"--exclude=*.cu", "."}, 2, "no kernel is left to check");
  EXPECT_EQ(lint({"--exclude=*.cu", "--shard=1/2", "a.cu"}).status, 2);
  EXPECT_EQ(lint({"--exclude=*.cu", "--allow-empty", "a.cu"}).status, 0);
  EXPECT_EQ(lint({"--shard=2/2", "a.cu"}).status, 0);
  write("a.cu", "#if 0\n" + kRaceFree + "#endif\n");
  expectInEachFormat({"."}, 2, "no kernel is left to check");
  EXPECT_EQ(lint({"--write-baseline=known.json", "."}).status, 0);
  EXPECT_EQ(lint({"--baseline=known.json", "."}).status, 0);
  write("a.cu", "int hostOnly() { return 0; }\n");
  EXPECT_EQ(lint({"."}).status, 0) << "nothing was left out";
}

TEST_F(Gate, AnUndecidedStoreFailsOnRequestUntilItIsAccepted) {
  write("a.cu", kUndecided + kRaceFree);
  EXPECT_EQ(lint({"a.cu"}).status, 0);
  expectInEachFormat({"--fail-on=undecided", "a.cu"}, 1, "in 'scatter' is undecided");
  write(".cuda-race-lint.yaml", "fail-on: [error, undecided]\nbaseline: known.json");
  EXPECT_EQ(lint({"--write-baseline=known.json", "a.cu"}).status, 0);
  EXPECT_EQ(lint({"--write-baseline=known.json", "--fail-on=warning", "a.cu"}).status, 0);
  EXPECT_EQ(lint({"a.cu"}).status, 0);

  std::string eroded = kRaceFree;
  eroded.replace(eroded.find("[threadIdx.x]"), 13, "[elsewhere(threadIdx.x)]");
  write("a.cu", kUndecided + eroded);
  EXPECT_EQ(lint({"a.cu"}).status, 1);
  write("a.cu",
        kUndecided + eroded.insert(eroded.find(';') + 1, kComment + "(cuda-race-undecided)"));
  EXPECT_EQ(lint({"a.cu"}).status, 0);
}

TEST_F(Gate, ACommentThatNamesNoCheckHidesNothing) {
  std::string source = kLostUpdate;
  write("a.cu", source.insert(source.find(';') + 1, kComment));
  const RunResult result = lint({"a.cu"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("has to name the check"));
}

TEST_F(Gate, AStatedShapeFillsInAndAddsButHidesNoLaunch) {
  const auto statusOf = [&](const std::string& threads, const std::string& stated) {
    write("a.cu",
          "__global__ void k(int* p) { p[threadIdx.x % 32] += 1; }\n"
          "void run(int* p, int n) { k<<<1, " +
              threads + ">>>(p); }\n");
    return lint({"--block-dim", stated, "a.cu"}).status;
  };
  EXPECT_EQ(statusOf("64", "32"), 1);
  EXPECT_EQ(statusOf("n > 9 ? 64 : 32", "32"), 1);
  EXPECT_EQ(statusOf("n", "32"), 0);
  EXPECT_EQ(statusOf("32", "32"), 0);
  EXPECT_EQ(statusOf("32", "64"), 1);
  EXPECT_THAT(lint({"--block-dim=64", "a.cu"}).out, HasSubstr("the shape that you state"));
}

TEST_F(Gate, TheSummarySaysWhatWasReadAndLeftOut) {
  write("a.cu",
        "__global__ void k(int* p) {\n#if defined(FAST) && !SET\n*p = 1;\n#endif\n}\n" + kRaceFree);
  write("build/release/compile_commands.json",
        R"([{"directory": "../..", "file": "a.cu", "command": "nvcc -arch=sm_90 a.cu"}])");
  write("build/made/b.cu", kLostUpdate);
  write("c.cu", kLostUpdate);
  write("old/d.cu", kLostUpdate);
  write(".gitignore", "build/\nc.cu\n");
  ASSERT_EQ(run({"git", "init", "-q"}).status, 0);
  EXPECT_THAT(lint({"--exclude=old", ".", "--", "-DSET"}).out,
              HasSubstr("Flags: from build/release/compile_commands.json, the command line; "
                        "architectures read: sm_90\n"
                        "Left out: 2 CUDA files that git ignores, 1 excluded path, device code for "
                        "other values of FAST\n"));
}

TEST_F(Gate, EachMissingHeaderIsNamedOnceAfterTheFindings) {
  write("a.cu", kBroken);
  write("b.cu", "#include <absent.h>\nabsent::type host;\n" + kLostUpdate);
  EXPECT_EQ(lint({"--format=concise", "."}).out,
            "b.cu:4:3: error: two threads update '*total' at once, so one update is lost; the "
            "value cannot tear [needs-atomic]\n"
            "a.cu:2:17: error: kernel 'broken' was analysed in part: a.cu:2: use of undeclared "
            "identifier 'absent' [not-analysed]\n"
            "a.cu:1:11: note: 'absent.h' was not found (2 files need it); add '-- -I<the directory "
            "with absent.h>' [not-analysed]\n");
  EXPECT_THAT(lint({"."}).out, Not(HasSubstr("b.cu:2:1")));
  EXPECT_THAT(lint({"--all-stores", "."}).out, HasSubstr("b.cu:2:1"));
}

TEST_F(Gate, AProjectFileGovernsItsFolder) {
  write(".cuda-race-lint.yaml", "rules: {needs-atomic: warning}\nexclude: [vendor]\n");
  for (const std::string folder : {"", "own/", "heir/", "vendor/"}) {
    write(folder + "a.cu", kLostUpdate);
    write(folder + "b.cu", kRaceFree + "#ifdef MORE\n" + kRacesBetweenBlocks + "#endif\n");
  }
  write("own/.cuda-race-lint.yaml",
        "flags: -DMORE\nexclude: a.cu\nfail-on: never\nkernels: {tally: {grid-dim: 2}}");
  write("heir/.cuda-race-lint.yml", "inherit: true\nflags: -DMORE\ngrid-dim: 1");
  write("vendor/.cuda-race-lint.yaml", "not read");
  EXPECT_THAT(flagged({"."}), ElementsAre("a.cu warning", "heir/a.cu warning", "own/b.cu error"));
  EXPECT_THAT(flagged({"own", "a.cu"}), ElementsAre("a.cu warning", "own/b.cu error"));
  EXPECT_THAT(flagged({"heir"}), ElementsAre("heir/a.cu warning"));
  EXPECT_EQ(lint({"--fail-on=error", "."}).status, 1);
  EXPECT_EQ(lint({"--exclude=a.cu", "."}).status, 0);
  EXPECT_THAT(flagged({"--config=.cuda-race-lint.yaml", "own"}), ElementsAre("own/a.cu warning"));

  EXPECT_EQ(lint({"--write-baseline=heir/known.json", "heir"}).status, 0);
  write("heir/.cuda-race-lint.yml", "baseline: known.json");
  EXPECT_THAT(flagged({"."}), ElementsAre("a.cu warning", "own/b.cu error"));
  write("own/.cuda-race-lint.yaml", "\nflag: x");
  expectRefusal(lint({"."}), "own/.cuda-race-lint.yaml:2:1: unknown key");
}

TEST_F(Gate, StatedInstancesAreAnalysedBesideThoseInSight) {
  write("k.cuh", R"(namespace a {
    template <class T, int N> static __global__ void k(T* p) { p[threadIdx.x % N] += 1; }
    template __global__ void k<int, 64>(int*);
    })");
  write("a.cu", "#include \"k.cuh\"\nvoid run(int* p) { a::k<int, 64><<<1, 64>>>(p); }\n");
  const auto state = [&](const std::string& instances) {
    write(".cuda-race-lint.yaml", "kernels:\n  k: {block-dim: 64, instances: " + instances + "}");
    return lint({"."});
  };
  EXPECT_EQ(state("'int, 64'").status, 0);
  EXPECT_THAT(state("['float, 16']").out,
              AllOf(HasSubstr("k.cuh:2:64: error"), HasSubstr("k<float, 16>")));
  state("['Unknown, 16']");
  expectInEachFormat({"--write-baseline=known.json", "."}, 2,
                     "the instance 'k<Unknown, 16>' does not compile");
}

TEST_F(Gate, TheActionRefusesArgumentsThatAreQuotedWrongly) {
  const RunResult result =
      run({"env", "PATH=" CRL_BUILD_DIR "/bin:/usr/bin:/bin", "INPUT_ARGUMENTS=--rules 'needs",
           CRL_SOURCE_DIR "/scripts/github-action"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("not quoted as for a shell"));
}

}  // namespace
}  // namespace crl::test
