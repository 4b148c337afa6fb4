// Kernels, launchers and callers that are in different files.
#include "project/tree_test.h"

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kShift = R"(
  __global__ void shift(float* to, const float* from, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + 1 < n) to[i] = from[i + 1];
  }
  void launchShift(float* to, const float* from, int n) {
    shift<<<(n + 127) / 128, 128>>>(to, from, n);
  })";
constexpr const char* kShiftDeclared = "void launchShift(float*, const float*, int);\n";

constexpr const char* kBump = "__global__ void bump(float* lanes) { lanes[threadIdx.x] += 1; }\n";
constexpr const char* kBumpDeclared = "__global__ void bump(float* lanes);\n";

class Linking : public TreeTest {
 protected:
  Words flaggedWithCaller(const std::string& code) const {
    write("caller.cpp", kShiftDeclared + code);
    return report().flagged();
  }
};

TEST_F(Linking, JudgesAKernelByItsLaunchesInOtherUnits) {
  write("kernel.cu", kBump);
  write("driver.cu", kBumpDeclared + std::string("void go(float* p) { bump<<<1, 128>>>(p); }"));
  EXPECT_THAT(report().flagged(), IsEmpty());
  write("driver.cu", kBumpDeclared + std::string("void go(float* p) { bump<<<64, 128>>>(p); }"));
  const Report result = report();
  ASSERT_THAT(result.flagged(), ElementsAre("bump"));
  EXPECT_THAT(result.json.at("findings")[0].at("notes").dump(), HasSubstr("driver.cu"));
}

TEST_F(Linking, FollowsStreamsThroughTheLaunchersOfOtherFiles) {
  write("bump.cu", kBump + std::string(R"(
    void launchBump(float* p, cudaStream_t s) { bump<<<1, 64, 0, s>>>(p); })"));
  write("clear.cu", R"(
    __global__ void clear(float* p) { p[threadIdx.x] = 0; }
    void launchClear(float* p, cudaStream_t s) { clear<<<1, 64, 0, s>>>(p); })");
  const auto findingsWith = [&](const std::string& between) {
    write("caller.cpp", R"(#include <cuda_runtime.h>
      void launchBump(float*, cudaStream_t), launchClear(float*, cudaStream_t);
      void go(float* p) {
        cudaStream_t first, second;
        cudaStreamCreate(&first);
        cudaStreamCreate(&second);
        launchClear(p, first);)" +
                            between + "launchBump(p, second); }");
    return report().json.at("findings");
  };
  EXPECT_THAT(findingsWith("cudaStreamSynchronize(first);"), IsEmpty());
  const auto findings = findingsWith("");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].at("message").dump(), HasSubstr("'clear' on the stream 'first'"));
}

TEST_F(Linking, SeesTheAliasesThatACxxFilePasses) {
  write("shift.cu", kShift);
  EXPECT_THAT(flaggedWithCaller("void go(float* a, float* b) { launchShift(a, b, 99); }"),
              IsEmpty());
  EXPECT_THAT(flaggedWithCaller("void go(float* a) { launchShift(a, a + 99, 99); }"), IsEmpty());
  EXPECT_THAT(flaggedWithCaller("void go(float* a, int n) { launchShift(a, a, n); }"),
              ElementsAre("shift"));
  EXPECT_THAT(report().files(), ElementsAre("shift.cu"));
}

TEST_F(Linking, FollowsThreadsFunctionObjectsAndTables) {
  write("shift.cu", kShift);
  for (const char* code :
       {"#include <thread>\nvoid go(float* a) { std::thread(launchShift, a, a, 99).join(); }",
        "#include <functional>\nvoid go(float* a) {"
        "  std::function<void()> f = [=] { launchShift(a, a, 99); }; f(); }",
        "void (*const kTable[])(float*, const float*, int) = {nullptr, launchShift};"
        "void go(float* a) { kTable[1](a, a, 99); }"}) {
    EXPECT_THAT(flaggedWithCaller(code), ElementsAre("shift")) << code;
  }
}

TEST_F(Linking, FollowsCallsThroughAThirdFile) {
  write("shift.cu", kShift);
  write("top.cpp",
        "void wrap(float*, float*); int main() { float* p = new float[99]; wrap(p, p); }");
  EXPECT_THAT(flaggedWithCaller("void wrap(float* a, float* b) { launchShift(a, b, 99); }"),
              ElementsAre("shift"));
}

TEST_F(Linking, SeesIntoAStructureThatIsPassedByReference) {
  write("job.h",
        "struct Job { float* to; const float* from; int n; }; void run(const Job& job);\n");
  write("shift.cu", std::string("#include \"job.h\"\n") + kShift +
                        "void run(const Job& job) { launchShift(job.to, job.from, job.n); }");
  write("caller.cpp", "#include \"job.h\"\nvoid go(float* a) { Job job{a, a, 99}; run(job); }");
  EXPECT_THAT(report().flagged(), ElementsAre("shift"));
}

TEST_F(Linking, TakesACallersSizesUnlessACallIsNotFollowed) {
  write("kernel.cu", kBump + std::string("void go(float* p, int n) { bump<<<n, 128>>>(p); }"));
  EXPECT_THAT(report().flagged(), ElementsAre("bump"));
  const std::string once = "void go(float*, int); void once(float* p) { go(p, 1); }\n";
  write("caller.cpp", once);
  EXPECT_THAT(report().flagged(), IsEmpty());
  write("caller.cpp", once + "void (*hook)(float*, int) = go;");
  EXPECT_THAT(report().flagged(), ElementsAre("bump"));
  write("caller.cpp", once + "void broken(Missing m) { go(m.p, m.n); }");
  EXPECT_THAT(report().flagged(), ElementsAre("bump"));
}

TEST_F(Linking, LinksACallerToTheNearestDefinition) {
  write("one/shift.cu", kShift);
  write("two/shift.cu", kShift);
  write("two/caller.cpp",
        kShiftDeclared + std::string("void go(float* a) { launchShift(a, a, 9); }"));
  EXPECT_THAT(report().all("findings", "file"), ElementsAre("two/shift.cu"));
}

TEST_F(Linking, KeepsProgramsApart) {
  write("one/shift.cu", kShift + std::string("int main() {}"));
  write("two/caller.cpp",
        kShiftDeclared + std::string("void go(float* a) { launchShift(a, a, 9); }"));
  EXPECT_THAT(report().flagged(), IsEmpty());
}

TEST_F(Linking, RunsDeviceFunctionsOfOtherUnits) {
  const auto kernelWith = [&](const std::string& cell) {
    write("kernel.cu",
          "__device__ void deposit(float*, int);\n"
          "__global__ void spread(float* p) { deposit(p, " +
              cell +
              "); }\n"
              "void go(float* p) { spread<<<1, 128>>>(p); }");
    return report();
  };
  write("deposit.cu",
        "__device__ void add(float*);\n"
        "__device__ void deposit(float* p, int i) { add(p + i); }");
  write("add.cu", "__device__ void add(float* p) { *p += 1; }");
  EXPECT_THAT(kernelWith("threadIdx.x / 2").flagged(), ElementsAre("spread"));
  const Report fixed = kernelWith("threadIdx.x");
  EXPECT_THAT(fixed.flagged(), IsEmpty());
  EXPECT_THAT(fixed.text, Not(HasSubstr("undecided")));
}

TEST_F(Linking, ShardsAddUpToTheWholeRun) {
  write("kernel.cu", kBump);
  write("driver.cu", kBumpDeclared + std::string("void go(float* p) { bump<<<64, 128>>>(p); }"));
  write("shift.cu", kShift);
  write("caller.cpp", kShiftDeclared + std::string("void run(float* a) { launchShift(a, a, 9); }"));
  Words flagged;
  for (const char* shard : {"--shard=1/3", "--shard=2/3", "--shard=3/3"}) {
    for (const std::string& name : report({shard, "."}).flagged()) flagged.push_back(name);
  }
  EXPECT_THAT(flagged, testing::UnorderedElementsAre("bump", "shift"));
}

}  // namespace
}  // namespace crl::test
