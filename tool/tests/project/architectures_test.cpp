#include <random>

#include "project/parsing/differences.h"
#include "project/tree_test.h"

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A kernel that races unless the condition holds.
std::string safeIf(const std::string& condition, const std::string& before = "") {
  return "__global__ void k(int* p) {\n  __shared__ int t[64];\n  t[threadIdx.x] = "
         "p[threadIdx.x];\n" +
         before + "\n#if " + condition +
         "\n  __syncthreads();\n#endif\n  p[threadIdx.x] = t[63 - threadIdx.x];\n}\n"
         "void run(int* p) { k<<<1, 64>>>(p); }\n";
}

class Architectures : public TreeTest {
 protected:
  Report with(const std::string& text, Words flags = {}) {
    write("a.cu", text);
    flags.insert(flags.begin(), {".", "--"});
    return report(flags);
  }

  static void expectProved(const Report& result) {
    EXPECT_THAT(result.flagged(), IsEmpty());
    EXPECT_THAT(result.problems(), IsEmpty());
    EXPECT_THAT(result.all("kernels", "status"), ElementsAre("analysed"));
  }
};

TEST_F(Architectures, AFindingSaysWhichOnesHaveIt) {
  EXPECT_THAT(with(safeIf("__CUDA_ARCH__ < 900")).text, HasSubstr("for sm_90 and later only"));
  EXPECT_THAT(with(safeIf("__CUDA_ARCH__ == 800 || __CUDA_ARCH__ >= 900")).text,
              HasSubstr("for sm_75, sm_86 to sm_89 only"));
  const Report everywhere = with(safeIf("__CUDA_ARCH__ > 9000"));
  EXPECT_THAT(everywhere.flagged(), ElementsAre("k"));
  EXPECT_THAT(everywhere.text, Not(HasSubstr("in the code for")));
}

TEST_F(Architectures, AHelperThatNoKernelComesToNeedsNoPass) {
  const auto program = [](const std::string& type, const std::string& inHalf = "") {
    return "template <class T> struct Io { static __device__ void wait() { __syncthreads(); } };\n"
           "inline __device__ void late() {\n#if __CUDA_ARCH__ < "
           "1000\n__syncthreads();\n#endif\n}\n"
           "template <> struct Io<short> { static __device__ void wait() {\n" +
           inHalf +
           "\n#if __CUDA_ARCH__ >= 900\n late();\n#else\n__syncthreads();\n#endif\n} };\n" +
           safeIf("defined(SYNC) && __CUDA_ARCH__ < 800", "Io<" + type + ">::wait();");
  };
  const auto passesOf = [](const Report& result) {
    return llvm::StringRef(result.text).count("\"sm_");
  };
  const Report unused = with(program("int"));
  expectProved(unused);
  // The code of one pass leads to a helper that tells two further architectures apart.
  const Report used = with(program("short"));
  EXPECT_THAT(used.text, HasSubstr("for sm_100 and later only"));
  EXPECT_EQ(passesOf(used), passesOf(unused) + 2);
  // A macro outlives the body that defines it.
  EXPECT_EQ(passesOf(with(program("int", "#if __CUDA_ARCH__ == 860\n#define SYNC\n#endif"))),
            passesOf(unused) + 2);
}

TEST_F(Architectures, AHelperThatOnlyTheHostRunsNeedsNoPass) {
  const auto program = [](const std::string& type) {
    return "template <class T> struct Io { static __device__ int shift() { return 0; } };\n"
           "template <> struct Io<short> { static __host__ __device__ int shift() {\n"
           "#if __CUDA_ARCH__ >= 900\nreturn 1;\n#else\nreturn 0;\n#endif\n} };\n"
           "__global__ void k(int* p) { p[threadIdx.x >> Io<" +
           type +
           ">::shift()] += 1; }\n"
           "void run(int* p) { k<<<1 + Io<short>::shift(), 64>>>(p); }\n";
  };
  const Report unused = with(program("int"));
  expectProved(unused);
  EXPECT_THAT(unused.text, Not(HasSubstr("sm_90")));
  EXPECT_THAT(with(program("short")).text, HasSubstr("for sm_90 and later only"));
}

TEST_F(Architectures, ABuildNamesItsOwn) {
  const std::string text = safeIf("__CUDA_ARCH__ >= 800");
  expectProved(with(text, {"-gencode=arch=compute_80,code=sm_80", "-arch=lto_90"}));
  EXPECT_THAT(with(text, {"-arch=sm_80", "-gencode=arch=compute_61,code=sm_86"}).text,
              HasSubstr("for sm_61 only"));
  for (const char* flag : {"-arch=native", "-arch=all", "-arch=all-major"})
    EXPECT_THAT(with(text, {flag}).text, HasSubstr("for sm_75 only")) << flag;
  expectRefusal(lint({".", "--", "-arch=90"}), "'90' is no architecture");
  expectRefusal(lint({".", "--", "-gencode=arch=sm_80a,code=sm_80"}), "sm_80a");
}

TEST_F(Architectures, MacrosHaveNvccsValues) {
  expectProved(with(safeIf("__CUDA_ARCH_SPECIFIC__ == 900 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 900 "
                           "&& __CUDA_ARCH_FEAT_SM90_ALL"),
                    {"-arch=sm_90a"}));
  expectProved(with(safeIf("__CUDA_ARCH__ == 1030 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 1030 && "
                           "!defined(__CUDA_ARCH_SPECIFIC__)"),
                    {"-arch=sm_103f"}));
  expectProved(
      with("constexpr int kAll[] = {__CUDA_ARCH_LIST__};\n"
           "static_assert(sizeof kAll == 8 && kAll[0] == 800 && kAll[1] == 900);\n" +
               safeIf("1"),
           {"-arch=sm_90a", "-arch=sm_80", "-arch=sm_90"}));
}

TEST_F(Architectures, AnInstanceForTheBuildsListKeepsItsLaunch) {
  expectProved(with(R"(
    constexpr int newest() { int all[] = {__CUDA_ARCH_LIST__}; return all[0]; }
    template <int Arch> __global__ void k(int* p) {
    #if __CUDA_ARCH__ >= 900
      p[threadIdx.x] += Arch;
    #endif
      p[threadIdx.x + 64] = 0;
    }
    void run(int* p) {
    #ifndef __CUDA_ARCH__
      const int threads = 64;
    #else
      const int threads = 128;
    #endif
      k<newest()><<<1, threads>>>(p);
    })"));
}

TEST_F(Architectures, AGuessThatDoesNotCompileIsDropped) {
  const auto needs = [](const std::string& value) {
    return "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < " + value + "\n#error too old\n#endif\n";
  };
  expectProved(with(needs("800") + safeIf("__CUDA_ARCH__ >= 800")));
  expectProved(with(needs("900") + safeIf("__CUDA_ARCH__ >= 900")));
  expectProved(with(safeIf("__CUDA_ARCH__ >= 800", "__reduce_add_sync(~0u, 1);")));
  expectProved(with("#if __CUDA_ARCH__ >= 900\n__device__ void newer() {}\n#endif\n" +
                    safeIf("__CUDA_ARCH__ >= 900", "newer();")));
  EXPECT_THAT(with(needs("900") + safeIf("__CUDA_ARCH__ >= 1000")).text,
              HasSubstr("for sm_90, sm_90a only"));
  EXPECT_THAT(with(needs("800") + safeIf("__CUDA_ARCH__ >= 800"), {"-arch=sm_75,sm_80"}).problems(),
              ElementsAre(HasSubstr("too old")));
}

TEST_F(Architectures, CodeThatOnlyWeCannotReadIsNotDropped) {
  const Report result = with(safeIf("1", "#if __CUDA_ARCH__ >= 900\nabsent::step(t);\n#endif"));
  EXPECT_THAT(result.all("kernels", "status"), ElementsAre("partial"));
  EXPECT_THAT(result.text, Not(HasSubstr("race-free")));
}

TEST_F(Architectures, AnEditThatOnlyAnotherOneReadsIsNoticed) {
  write("newer.cuh", "#define SYNC __syncthreads();\n");
  const std::string text =
      "#if __CUDA_ARCH__ >= 900\n#include \"newer.cuh\"\n#else\n#define SYNC __syncthreads();\n"
      "#endif\n" +
      safeIf("0", "SYNC");
  expectProved(with(text));
  write("newer.cuh", "#define SYNC __syncwarp();   \n");
  EXPECT_THAT(report().flagged(), ElementsAre("k"));
}

TEST_F(Architectures, AHeaderThatUnitsShareIsReadForEach) {
  write("sync.cuh",
        "#pragma once\ninline __device__ void sync() {\n#if __CUDA_ARCH__ < 900\n__syncthreads();\n"
        "#endif\n}\n");
  for (const char* name : {"a.cu", "b.cu", "c.cu"})
    write(name, "#include \"sync.cuh\"\n" + safeIf("0", "::sync();"));
  EXPECT_THAT(report().flagged(), ElementsAre("k", "k", "k"));
}

TEST_F(Architectures, ASwitchThatAFlagClearsStaysOff) {
  const std::string text = "#if WITH_GPU\n" + racy("k") + "#endif\n";
  const Report result = with(text);
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("-DWITH_GPU was assumed")));
  EXPECT_THAT(lint({"."}).out, HasSubstr("this file was analysed with a guessed flag"));
  for (const char* flag : {"-UWITH_GPU", "-DWITH_GPU=0"})
    EXPECT_THAT(with(text, {flag}).kernels(), IsEmpty()) << flag;
  EXPECT_THAT(with(racy("other") + text).kernels(), ElementsAre("other"));
}

TEST_F(Architectures, AnAssertThatNdebugRemovesIsAFactAndNoAccess) {
  const std::string reads = "#include <cuda/atomic>\n" + safeIf("1", "assert(t[0] >= 0);");
  EXPECT_THAT(with(reads).flagged(), ElementsAre("k"));
  expectProved(with(reads, {"-DNDEBUG"}));
  expectProved(
      with("#include <cassert>\n__global__ void k(int* p, int n) {\n"
           "  assert(n > 0);\n  p[n > 0 ? threadIdx.x : 0] += 1;\n}\n"
           "void run(int* p, int n) { k<<<1, 64>>>(p, n); }",
           {"-DNDEBUG"}));
  expectProved(with(safeIf("1", "#ifndef NDEBUG\nint z = 1;\n#endif\nassert(z);"), {"-DNDEBUG"}));
  EXPECT_THAT(with(safeIf("0", "assert(__syncthreads_and(1));"), {"-DNDEBUG"}).flagged(),
              ElementsAre("k"));
  EXPECT_THAT(with("#include <torch/extension.h>\n" + safeIf("1", "CUDA_KERNEL_ASSERT(t[0] > 0);"),
                   {"-DNDEBUG"})
                  .flagged(),
              ElementsAre("k"));
}

/// Whether the last line's kernel, and whether the launches, have to be read twice.
std::pair<bool, bool> differsIn(const std::string& text) {
  const NameGraph graph({{"a.cu", text}});
  Differences differences(&graph, /*isOneBuild=*/false);
  const unsigned line = llvm::StringRef(text).count('\n') + 1;
  return {differences.ofKernelAt({"a.cu", line}).tellApart(Architecture{80}, Architecture{90}),
          differences.ofLaunches().tellApart(std::nullopt, Architecture{80})};
}

TEST(Differences, LeaveOutWhatNoKernelOrLaunchReaches) {
  const std::string helpers = R"(
    #define NEWER 900
    #define ARCH __CUDA_ARCH__
    __device__ int lanes() { return __CUDA_ARCH__ >= NEWER ? 1 : 2; }
    __device__ int old() { return ARCH >= 700; }
    __device__ void wait() {
    #if __CUDA_ARCH__ >= NEWER
      cudaGridDependencySynchronize();
    #endif
      printf("%d", __CUDA_ARCH__);
    }
    int size(int) { return lanes2(__CUDA_ARCH__); }
    __device__ int size() { return 1; }
    struct Tile {
      __device__ int rows() { return lanes(); }
      static int columns() { return 2; }
    };
    struct Wide {
      __device__ int rows() { return 1; }
      int columns() { return size(1); }
    };
  )";
  EXPECT_EQ(differsIn(helpers + "__global__ void k() { lanes(); }"), std::pair(true, false));
  EXPECT_EQ(differsIn(helpers + "__global__ void k() { old(); wait(); size(); }"),
            std::pair(false, false));
  EXPECT_EQ(differsIn(helpers + "void run() { k<<<1, size(1)>>>(); }\n__global__ void k() {}"),
            std::pair(false, true));
  const std::string fallback = R"(
    #ifndef __CUDA_ARCH_LIST__
    #define __CUDA_ARCH_LIST__ __CUDA_ARCH__
    #endif
    void run() { show(__CUDA_ARCH_LIST__); k<1><<<1, 1>>>(); }
    template <int N> __global__ void k() {})";
  EXPECT_EQ(differsIn(fallback), std::pair(false, false));
  const auto launchWith = [&](const std::string& type) {
    return differsIn(helpers + "void run() { k<<<1, " + type + "().columns()>>>(); }\n" +
                     "__global__ void k() { " + type + "().rows(); }");
  };
  EXPECT_EQ(launchWith("Tile"), std::pair(true, false));
  EXPECT_EQ(launchWith("Wide"), std::pair(false, true));
}

TEST(Differences, TakeAnyText) {
  const Words pieces = {"#if __CUDA_ARCH__ > 800\n",
                        "#else\n",
                        "#endif\n",
                        "#define A(x) x##b\n",
                        "#define B A(B\n",
                        "#include B\n",
                        "A",
                        "B",
                        "(",
                        ")",
                        "{",
                        "}",
                        ";",
                        "<",
                        "namespace ",
                        "enum ",
                        "__global__ ",
                        "__device__ ",
                        "\n",
                        "#",
                        ","};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (unsigned count = random() % 24; count > 0; --count)
      text += pieces[random() % pieces.size()];
    const bool differs = differsIn(text).first;
    EXPECT_TRUE(!differs || llvm::StringRef(text).contains("__CUDA_ARCH__")) << text;
  }
}

}  // namespace
}  // namespace crl::test
