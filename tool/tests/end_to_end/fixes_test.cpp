#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

const fs::path kFixtures = CRL_SOURCE_DIR "/tool/tests/end_to_end/fixes";

class Fixes : public testing::Test, protected Sandbox {};

TEST_F(Fixes, GiveTheExpectedFileWhichLintsClean) {
  write("a.cu", readFile(kFixtures / "certain.cu"));
  const RunResult result = lint({"--fix", "a.cu"});
  EXPECT_EQ(read("a.cu"), readFile(kFixtures / "certain.fixed.cu"));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::EndsWith("0 undecided\n0 findings\n"));
}

TEST_F(Fixes, AreSafeOnlyWhereEachThreadBringsItsOwnAmount) {
  const std::string source = readFile(kFixtures / "contributions.cu");
  write("a.cu", source);
  std::map<int, std::string> expected;
  int number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    for (const std::string kind : {"safe", "unsafe", "none"}) {
      if (line.contains("// " + kind)) expected[number] = kind;
    }
  }
  std::map<int, std::string> found;
  const json report = lint({"--format=json", "a.cu"}).json();
  for (const json& finding : report.at("findings")) {
    found[finding.at("line")] = finding.contains("fix")         ? "safe"
                                : finding.contains("unsafeFix") ? "unsafe"
                                                                : "none";
  }
  EXPECT_EQ(found, expected);
}

TEST_F(Fixes, CompileWithNvcc) {
  if (run({"nvcc", "--version"}).status != 0) GTEST_SKIP() << "nvcc is not on PATH";
  write("a.cu", readFile(kFixtures / "contributions.cu"));
  lint({"--fix", "--unsafe-fixes", "a.cu"});
  ASSERT_THAT(read("a.cu"), HasSubstr("case 1: ::atomicAdd(count, x[ID]);"));
  for (const fs::path& file : {path("a.cu"), kFixtures / "certain.fixed.cu"}) {
    const RunResult result = run({"nvcc", "-ptx", file, "-o", "a.ptx"});
    EXPECT_EQ(result.status, 0) << result.err;
  }
}

TEST_F(Fixes, TheDoubtfulOnesNeedBothOptions) {
  const auto around = [](const std::string& store) {
    return "__global__ void k(float* y, float v) { " + store +
           "; }\nvoid run(float* y, float v) { k<<<1, 64>>>(y, v); }\n";
  };
  write("a.cu", around("*y += v"));
  EXPECT_THAT(lint({"--fix", "a.cu"}).out,
              testing::AllOf(HasSubstr("if (threadIdx.x == 0)"), HasSubstr("1 with a doubtful fix"),
                             testing::Not(HasSubstr("atomicAdd"))));
  EXPECT_THAT(lint({"--unsafe-fixes", "a.cu"}).out, HasSubstr("once for each thread"));
  EXPECT_EQ(read("a.cu"), around("*y += v"));
  EXPECT_EQ(lint({"--fix", "--unsafe-fixes", "a.cu"}).status, 0);
  EXPECT_EQ(read("a.cu"), around("atomicAdd(y, v)"));
}

TEST_F(Fixes, NeedTheAtomicOnEachArchitectureAndNoRivalForItsName) {
  const std::string kernel = "__global__ void k(double* y) { *y += threadIdx.x; }\n";
  write("a.cu", kernel);
  EXPECT_EQ(lint({"--fix", "--unsafe-fixes", "a.cu", "--", "-gencode=arch=compute_52,code=sm_52",
                  "-gencode=arch=compute_80,code=sm_80"})
                .status,
            1);
  EXPECT_EQ(read("a.cu"), kernel);
  for (const std::string rival : {"#define atomicAdd(p, v) (*(p) += (v))\n",
                                  "__device__ void atomicAdd(double*, unsigned);\n"}) {
    write("a.cu", rival + kernel);
    EXPECT_EQ(lint({"--fix", "a.cu"}).status, 1);
    EXPECT_EQ(read("a.cu"), rival + kernel);
  }
}

TEST_F(Fixes, AWriteThatFailsNamesTheFilesThatWereChanged) {
  write("a.cu", kLostUpdate);
  write("b.cu", kLostUpdate + "//" + std::string(4000, '-'));
  const RunResult result = run({"prlimit", "--fsize=2000", CRL_BINARY, "--fix", "--no-cache", "."});
  expectRefusal(result, "cannot write 'b.cu'");
  EXPECT_THAT(result.err, HasSubstr("only these files were changed: 'a.cu'"));
  EXPECT_THAT(read("b.cu"), testing::StartsWith(kLostUpdate));
}

TEST_F(Fixes, DoNotPartAFileFromItsHardLinks) {
  write("a.cu", kLostUpdate);
  fs::create_hard_link(path("a.cu"), path("twin"));
  expectRefusal(lint({"--fix", "a.cu"}), "hard links");
  EXPECT_EQ(read("a.cu"), kLostUpdate);
}

TEST_F(Fixes, LeaveDoubtfulCasesAlone) {
  const std::string source = readFile(kFixtures / "doubtful.cu");
  write("a.cu", source);
  std::set<int> expected;
  int number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    if (line.contains("// No fix:")) expected.insert(number);
  }
  std::set<int> reported;
  const json report = lint({"--fix", "--format=json", "a.cu"}).json();
  for (const json& finding : report.at("findings")) reported.insert(finding.at("line").get<int>());
  EXPECT_EQ(read("a.cu"), source);
  EXPECT_EQ(reported, expected);
}

TEST_F(Fixes, KeepLineEndsEncodingModeAndLinks) {
  const auto saved = [](const std::string& store) {
    return "\xEF\xBB\xBF__global__ void k(int* p) { " + store +
           "; }\r\n// caf\xE9\r\nvoid run(int* p) { k<<<2, 2>>>(p); }";
  };
  write("real/a.cu", saved("p[0]++"));
  fs::permissions(path("real/a.cu"), fs::perms(0750));
  fs::create_symlink("real/a.cu", path("link.cu"));
  EXPECT_EQ(lint({"--fix", "link.cu"}).status, 0);
  EXPECT_EQ(read("real/a.cu"), saved("atomicAdd(&p[0], 1)"));
  EXPECT_EQ(fs::status(path("real/a.cu")).permissions(), fs::perms(0750));
  EXPECT_TRUE(fs::is_symlink(path("link.cu")));
}

TEST_F(Fixes, HitTheStoreBehindAnAsmThatWasRespelt) {
  const auto around = [](const std::string& store) {
    return "__global__ void k(int* p) { int n; "
           R"cuda(asm("add.u32 %0,%laneid,%1;":"=r"(n):"r"(1)"r"(2)); )cuda" +
           store + "; }\n";
  };
  write("a.cu", around("p[0] += n"));
  EXPECT_EQ(lint({"--fix", "--block-dim=64", "a.cu"}).status, 0);
  EXPECT_EQ(read("a.cu"), around("atomicAdd(&p[0], n)"));
}

TEST_F(Fixes, SpareHiddenFindings) {
  write("a.cu", kLostUpdate);
  EXPECT_EQ(lint({"--write-baseline=known.json", "a.cu"}).status, 0);
  EXPECT_EQ(lint({"--fix", "--baseline=known.json", "a.cu"}).status, 0);
  EXPECT_EQ(read("a.cu"), kLostUpdate);
}

}  // namespace
}  // namespace crl::test
