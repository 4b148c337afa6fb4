#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const fs::path kFixtures = CRL_SOURCE_DIR "/tool/tests/end_to_end/fixes";

class Fixes : public testing::Test, protected Sandbox {};

TEST_F(Fixes, GiveTheExpectedFileWhichLintsClean) {
  write("a.cu", readFile(kFixtures / "certain.cu"));
  const RunResult result = lint({"--fix", "a.cu"});
  EXPECT_EQ(read("a.cu"), readFile(kFixtures / "certain.fixed.cu"));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::EndsWith("0 undecided\n0 findings\n"));
}

TEST_F(Fixes, CompileWithNvcc) {
  if (run({"nvcc", "--version"}).status != 0) GTEST_SKIP() << "nvcc is not on PATH";
  const RunResult result = run({"nvcc", "-ptx", kFixtures / "certain.fixed.cu", "-o", "a.ptx"});
  EXPECT_EQ(result.status, 0) << result.err;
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
