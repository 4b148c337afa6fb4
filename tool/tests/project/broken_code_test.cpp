#include "project/tree_test.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class BrokenCode : public TreeTest {
 protected:
  static Words classesOf(const Report& result, const std::string& kernel) {
    Words classes;
    for (const auto& entry : result.json.at("kernels")) {
      if (entry.at("name") != kernel) continue;
      for (const auto& store : entry.at("stores")) classes.push_back(store.at("class"));
    }
    return classes;
  }

  /// Races only if it is told to.
  static std::string switched(const std::string& name) {
    return "__global__ void " + name +
           "(int* p, bool shared) { if (shared) p[0] += 1; else p[threadIdx.x] = 0; }\n";
  }
};

TEST_F(BrokenCode, MarksEachKernelThatReachesBrokenCode) {
  write("a.cu", R"(
    #include <absent.h>
    template <class T> __device__ range_of<T> share(T n) { return {}; }
    struct Broken { absent::handle h; int n; };
    template <class T> __device__ void loop(T* p) { for (auto i : share(4)) *p += i; }
    template <class T> __device__ void typo(T* p) { p[threadIdx.x] = 0; half typed *p = 1; }
    struct Guard { __device__ ~Guard() { half typed; } };
    __global__ void inTemplate(int* p) { loop(p); }
    __global__ void inPattern(int* p) { typo(p); }
    __global__ void inBranch(int* p, Broken* b) { if (p) for (int i : b->h) *p += i; }
    __global__ void inDestructor(int* p) { Guard guard; p[threadIdx.x] = 0; }
    template <class T> __global__ void notInstantiated(T* p) { typo(p); }
    __global__ void intact(int* p) {
      [[maybe_unused]] int unused = 0;;
      #pragma unroll
      for (int i = 0; i < 2; ++i) do { p[threadIdx.x] = i; } while (0);
    })");
  EXPECT_THAT(report().all("kernels", "status"),
              ElementsAre("partial", "partial", "partial", "partial", "partial", "analysed"));
}

TEST_F(BrokenCode, TheLaunchesThatAreLeftDoNotClearAKernel) {
  write("a.cu", "#include <absent.h>\n" + switched("dropped") + switched("viaCall") +
                    switched("inInstance") + switched("untouched") + R"(
    template <bool Shared> __global__ void constant(int* p) { p[Shared ? 0 : threadIdx.x] += 1; }
    static void launch(int* p, bool shared) { viaCall<<<1, 64>>>(p, shared); }
    template <class T> void generic(T* p) { inInstance<<<1, 64>>>(p->data, true); }
    void broken(int* p) {
      for (auto& part : absent::parts()) dropped<<<1, 64>>>(p, true);
      for (auto& part : absent::parts()) constant<true><<<1, 64>>>(p);
      launch(p, absent::flag());
      generic(p);
      untouched<<<1, 64>>>(p, false);
    }
    void sound(int* p) {
      dropped<<<1, 64>>>(p, false);
      launch(p, false);
      inInstance<<<1, 64>>>(p, false);
      constant<false><<<1, 64>>>(p);
    })");
  const Report result = report();
  EXPECT_THAT(result.flagged(), IsEmpty());
  for (const char* kernel : {"dropped", "viaCall", "inInstance"})
    EXPECT_THAT(classesOf(result, kernel), ElementsAre("undecided", "race-free")) << kernel;
  EXPECT_THAT(classesOf(result, "constant"), ElementsAre("undecided"));
  EXPECT_THAT(classesOf(result, "untouched"), ElementsAre("race-free"));
}

TEST_F(BrokenCode, NorDoTheLaunchesInOtherUnits) {
  write("k.cuh", "static " + switched("k"));
  write("a.cu", "#include \"k.cuh\"\nvoid a(int* p) { k<<<1, 64>>>(p, false); }\n");
  write("b.cu", "#include \"k.cuh\"\nvoid b() { k<<<1, 64>>>(absent::data(), true); }\n");
  const Report result = report();
  EXPECT_THAT(result.flagged(), IsEmpty());
  EXPECT_THAT(classesOf(result, "k"), ElementsAre("undecided", "undecided"));
}

TEST_F(BrokenCode, NoFindingRestsOnALaunchThatAnErrorTookAway) {
  std::string source = "#include <absent.h>\n";
  for (const char* name : {"direct", "viaGlobal", "viaLocal", "viaFunction"})
    source += "__global__ void " + std::string(name) + "(int* y) { y[threadIdx.x % 32] += 1; }\n";
  for (const char* name : {"assigned", "checked"})
    source += "__global__ void " + std::string(name) + "(int* y) { y[threadIdx.x] += 1; }\n";
  for (const char* name : {"argument", "viaCaller"})
    source += "__global__ void " + std::string(name) +
              "(int* y, int s) { y[threadIdx.x + s] = y[threadIdx.x]; }\n";
  write("a.cu", source + R"(
    const int kThreads = WARP;
    int threads() { return 2 * HALF_WARP; }
    void a(int* y) { direct<<<1, WARP>>>(y); }
    void b(int* y) { viaGlobal<<<1, kThreads>>>(y); }
    void c(int* y) { int t = WARP; int u = t; viaLocal<<<1, u>>>(y); }
    void d(int* y) { viaFunction<<<1, threads()>>>(y); }
    void e(int* y) { int g = 8; g = BLOCKS; assigned<<<g, 32>>>(y); }
    void f(int* y, int g) { REQUIRE(g == 1); checked<<<g, 32>>>(y); }
    void g(int* y) { int s = SHIFT; argument<<<1, 32>>>(y, s); }
    void h(int* y, int s) { viaCaller<<<1, 32>>>(y, s); }
    void i(int* y) { h(y, SHIFT); })");
  const Report result = report();
  EXPECT_THAT(result.flagged(), IsEmpty());
  EXPECT_EQ(result.status, 2);
  for (const char* kernel :
       {"direct", "viaGlobal", "viaLocal", "assigned", "checked", "argument", "viaCaller"})
    EXPECT_THAT(classesOf(result, kernel), ElementsAre("undecided")) << kernel;
}

TEST_F(BrokenCode, NorOnWhatItTookFromTheKernel) {
  write("a.cu", R"(#include <absent.h>
    __shared__ int s[32];
    constexpr int kWidth = WIDTH;
    __device__ void wait() { absent::sync(); }
    __global__ void macro(int* y) { s[threadIdx.x] = 1; SYNC; y[threadIdx.x] = s[31 - threadIdx.x]; }
    __global__ void call(int* y) { s[threadIdx.x] = 1; wait(); y[threadIdx.x] = s[31 - threadIdx.x]; }
    __global__ void guard(int* y) { ONLY_LEADER(); y[0] += threadIdx.x; }
    __global__ void offset(int* y) { y += threadIdx.x * STRIDE; y[0] += threadIdx.x; }
    __global__ void loop(int* y) { FOR_LEADER(k) { y[0] += threadIdx.x; } }
    __global__ void lock(int* y) { absent::take(); y[0] += threadIdx.x; absent::give(); }
    __global__ void scoped(int* y) { absent::lock_guard held; y[0] += threadIdx.x; }
    __global__ void constant(int* y) { y[threadIdx.x % kWidth] += 1; })");
  const Report result = report();
  EXPECT_THAT(result.flagged(), IsEmpty());
  EXPECT_THAT(result.all("kernels", "status"), Each("partial"));
}

TEST_F(BrokenCode, ARaceThatNoErrorBearsOnStays) {
  write("a.cu", R"(#include <absent.h>
    __global__ void before(int* y, int* z) { y[0] += threadIdx.x; z[threadIdx.x] = absent::f(1); }
    __global__ void after(int* y, int* z) { z[threadIdx.x] = SCALE * 2; y[0] += threadIdx.x; }
    __global__ void anyShape(int* y, int n) { if (threadIdx.x < n) y[0] += threadIdx.x; }
    __global__ void shapeInSight(int* y) { y[threadIdx.x] += 1; }
    void a(absent::Tensor y) { anyShape<<<1, THREADS>>>(y.data(), y.size()); }
    void b(int* y) { CHECK(cudaMalloc(&y, 4)); int n = 4; LOG(n); shapeInSight<<<n, 64>>>(y); })");
  EXPECT_THAT(report().flagged(), ElementsAre("before", "after", "anyShape", "shapeInSight"));
}

TEST_F(BrokenCode, NamesAKernelThatIsCutOffOrMadeByAMacro) {
  write("a.cu",
        "#define KERNEL(name) __global__ void name(int* p)\nvoid open() {\nKERNEL(made) {}");
  write("b.cu", "__global__ void cut(int* p, ");
  const Report result = report();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.kernels(), ElementsAre("made", "cut"));
  EXPECT_THAT(result.all("kernels", "status"), Each("skipped"));
}

TEST_F(BrokenCode, ABodyThatAnIfLeavesOutIsNoted) {
  write("a.cu", R"(
    __global__ void k(int* p) {
    #if __CUDA_ARCH__ == 750
      const int first = 0;
      p[first] += threadIdx.x;
    #endif
    })");
  EXPECT_THAT(report({".", "--", "-arch=sm_80"}).all("kernels", "reason"),
              ElementsAre(AllOf(HasSubstr("leaves out the body"), HasSubstr("-arch=sm_75"))));
  EXPECT_THAT(report().flagged(), ElementsAre("k"));
  EXPECT_THAT(report().all("kernels", "status"), ElementsAre("analysed"));
}

TEST_F(BrokenCode, AHelperWithAValueForEachPlatformIsNoLoss) {
  write("a.cu", R"(
    __device__ int lanes() {
    #ifdef OTHER_VENDOR
      return otherVendorsWavefrontSize(currentDevice());
    #else
      return 32;
    #endif
    }
    __global__ void k() { printf("%d", lanes()); })");
  EXPECT_THAT(report().all("kernels", "status"), ElementsAre("analysed"));
}

TEST_F(BrokenCode, ProseFailsOnlyIfItIsNamed) {
  write("a.cu", "__global__ void k(int* p) { p[threadIdx.x] = 0; }\n");
  write("LICENSE.cu", "Permission is granted to all.\n");
  const Report result = report();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("not CUDA source")));
  EXPECT_EQ(report({"LICENSE.cu"}).status, 2);
}

}  // namespace
}  // namespace crl::test
