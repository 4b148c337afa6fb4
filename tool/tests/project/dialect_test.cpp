#include "project/scanning/respelling.h"
#include "project/tree_test.h"

namespace crl::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class NvccDialect : public TreeTest {
 protected:
  /// The text parses without a problem, and exactly these kernels have a finding.
  void expectRead(const std::string& text, const Words& flagged) {
    write("a.cu", text);
    const Report result = report();
    EXPECT_THAT(result.problems(), IsEmpty());
    EXPECT_THAT(result.all("kernels", "status"), Each("analysed"));
    EXPECT_EQ(result.flagged(), flagged);
  }
};

TEST_F(NvccDialect, ReadsNvccsSyntax) {
  expectRead(R"(
    extern "C"__global__ void glued(int* p) { p[0] += threadIdx.x; }
    template <int N> struct Row {
      template <int M> static __device__ void add(int* p) { p[N] += M; }
    };
    template <int N> __global__ void dependent(int* p) { Row<N>::add<N + 1>(p); }
    #ifdef __NVCC__
    #define BOTH __host__ __device__
    #else
    #define BOTH
    #endif
    BOTH int slot() { return 0; }
    __global__ void marked(int* p) { p[slot()] += threadIdx.x; }
    __global__ void parent(int* p) { p[threadIdx.x] = 0; cudaDeviceSynchronize(); }
    void host(int* p) { dependent<2><<<1, {8, 8}>>>(p); cudaDeviceSynchronize(); })",
             {"glued", "dependent", "marked"});
}

TEST_F(NvccDialect, LeavesComparisonsAndDeclaratorsAlone) {
  for (const char* text : {"template <class T> int f(T v) { return v.x < 1 && v.y > (2); }",
                           "template <class T> int f(T v) { return g(v.x < low, high > (v.y)); }",
                           "template <> template <> void Row<1>::add<2>(int* p) {}",
                           "#if defined(__NVCC__)\n#elif defined(__CUDA__)\n#endif\n"}) {
    EXPECT_EQ(respellForClang(text).text, text);
  }
}

TEST_F(NvccDialect, ReadsAConstantThroughAReference) {
  expectRead(R"(
    struct Table { static constexpr int kSlot = 3; int size; };
    __global__ void k(int* p, const Table* tables) {
      const Table& table = tables[0];
      constexpr int slot = table.kSlot;
      p[slot] += threadIdx.x;
    })",
             {"k"});
}

TEST_F(NvccDialect, KnowsClustersOnAnyArchitecture) {
  expectRead(R"(
    #include <cooperative_groups.h>
    __global__ void k(int* p) {
      __shared__ int tile[64];
      tile[threadIdx.x] = 1;
      cooperative_groups::this_cluster().sync();
      p[threadIdx.x] = tile[63 - threadIdx.x];
    }
    void host(int* p) { k<<<1, 64>>>(p); })",
             {});
}

TEST_F(NvccDialect, HasStandInsForTheUsualPartsOfPyTorchAndGlm) {
  expectRead(R"(
    #include <ATen/Dispatch_v2.h>
    #include <glm/glm.hpp>
    template <class T> __global__ void torchy(T* p, at::Half* h, at::PhiloxCudaState state) {
      at::Half sum = __ldg(h);
      sum += __half();
      p[0] += __ldg(p) + sum + at::numeric_limits<float>::max() +
              float(std::get<0>(at::cuda::philox::unpack(state)));
    }
    __global__ void geometric(float* p, const double* from) {
      const glm::mat3 m = glm::make_mat3(from);
      glm::quat q(1, 0, 0, 0);
      q *= 2;
      p[threadIdx.x / 2] += (q / m[0][0] - q).w;
    }
    void host(at::Tensor t, c10::List<at::Tensor> more, c10::optional<at::Generator> given) {
      auto* generator = at::get_generator_or_default<at::CUDAGeneratorImpl>(
          given, at::cuda::detail::getDefaultCUDAGenerator());
      AT_DISPATCH_V2(t.scalar_type(), "torchy", AT_WRAP([&] {
        torchy<<<1, 32>>>(t.data_ptr<scalar_t>(), more.get(0).data_ptr<at::Half>(),
                          generator->philox_cuda_state(4));
      }), AT_EXPAND(AT_FLOATING_TYPES), at::kBFloat16);
    })",
             {"torchy", "geometric"});
}

TEST_F(NvccDialect, PrefersTheMacroThatTheBuildFileNames) {
  write("Makefile", "# FLAGS = -DNARROW\nFLAGS = -DWIDE\n");
  write("src/a.cu", R"(
    #ifdef NARROW
    #define STEP 0
    #endif
    #ifdef WIDE
    #define STEP 1
    #endif
    __global__ void k(int* p) { p[threadIdx.x * STEP] += 1; })");
  EXPECT_THAT(report().problems(), ElementsAre(HasSubstr("-DWIDE was assumed")));
  write("Makefile", "FLAGS = -DNARROW\n");
  EXPECT_THAT(report().problems(), ElementsAre(HasSubstr("-DNARROW was assumed")));
}

TEST_F(NvccDialect, TakesAReservedMacroOrOneOfSeveralFromTheBuildFile) {
  write("src/a.cu", R"(
    template <class T, int Device> struct Scale { void operator()(T*); };
    #if defined(__HIPCC__) || __ROCM || __CUDA
    template <class T> struct Scale<T, 1> { void operator()(T*); };
    #endif
    template <class T> __global__ void k(T* p) { p[threadIdx.x / 2] += 1; }
    template <class T> void Scale<T, 1>::operator()(T* p) { k<<<1, 64>>>(p); }
    template struct Scale<int, 1>;)");
  EXPECT_THAT(report().problems(), Not(Contains(HasSubstr("was assumed"))));
  write("CMakeLists.txt", "add_compile_definitions(__HIPCC__ __CUDA)\n");
  const Report result = report();
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("-D__CUDA was assumed")));
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
}

TEST_F(NvccDialect, TriesTheMacroThatIncludesAHeaderWithTheName) {
  write("on_cuda.h", "#define GROUP 2\n");
  write("a.cu", R"(
    #if WITH_CUDA
    #include "on_cuda.h"
    #endif
    __global__ void k(int* p) { p[threadIdx.x / GROUP] += 1; })");
  const Report result = report();
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("-DWITH_CUDA was assumed")));
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
}

TEST_F(NvccDialect, TakesTheValueOfAnUndeclaredNameFromTheBuildFile) {
  write("src/a.cu", "__global__ void k(int* p) { p[threadIdx.x / GROUP] += 1; }");
  write("Makefile", "FLAGS = -DGROUP=$(SIZE)\n");
  EXPECT_THAT(report().problems(), Not(Contains(HasSubstr("was assumed"))));
  write("Makefile", "FLAGS = -O2 -DOTHER=1 -DGROUP=2\r\n");
  const Report result = report();
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("-DGROUP=2 was assumed")));
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
}

TEST_F(NvccDialect, TakesTheNamespaceOfCubFromTheBuildFile) {
  write("CMakeLists.txt", "set(FLAGS ${FLAGS} -DCUB_WRAPPED_NAMESPACE=ours)\n");
  write("a.cu", R"(
    #include <cub/util_type.cuh>
    __global__ void k(int* p) { p[threadIdx.x / ours::cub::Log2<4>::VALUE] += 1; })");
  const Report result = report();
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("NAMESPACE=ours was assumed")));
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
}

TEST_F(NvccDialect, AssumesNoMacroThatSwitchesKernelsOff) {
  write("a.cu", "#ifdef HOST_ONLY\n#define REPORT()\n#else\n" + racy("k") +
                    "#endif\nvoid host() { REPORT(); }\n");
  const Report result = report();
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
  EXPECT_THAT(result.problems(), Not(Contains(HasSubstr("was assumed"))));
}

}  // namespace
}  // namespace crl::test
