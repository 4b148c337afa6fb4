#include "project/tree_test.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Recovery = TreeTest;

TEST_F(Recovery, ReadsWhatOnlyNvccAccepts) {
  write("a.cu", R"(
    struct Counter { int n = 0; __device__ Counter() {} };
    __managed__ int total;
    texture<float, 1, cudaReadModeElementType> table;
    __global__ void plain(int* p) {
      __shared__ Counter counter;
      unsigned lane;
      asm("mov.u32 %0,%laneid;" : "=r"(lane));
      asm("add.u32 %0, %1, %2;" : "=r"(lane) : "r"(lane) "r"(1));
      __stcs(p + threadIdx.x, __ldlu(p + threadIdx.x) + tex1Dfetch(table, 0));
      __nv_atomic_fetch_add(&total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
      counter.n += threadIdx.x;
    }
    template <class T> __global__ void generic(T* p) {
      __shared__ Counter counter;
      counter.n += p[0];
    }
    void host(int* p, long n) {
      cudaDeviceProp device;
      const dim3 grid{n};
      plain<< <1, min(64, device.clockRate)>> >(p);
      generic< < <1, 64> > >(p);
      cudaThreadSynchronize();
    })");
  const Report result = report();
  EXPECT_THAT(result.problems(), IsEmpty());
  EXPECT_THAT(result.flagged(), ElementsAre("plain", "generic"));
}

TEST_F(Recovery, InstantiatesKernelsWithoutPyTorchAndGlm) {
  write("a.cu", R"(
    #include <torch/extension.h>
    #include <glm/glm.hpp>
    template <class T> __global__ void scale(T* out, const glm::vec3* v, int n) {
      const glm::mat3 m(1);
      out[threadIdx.x / 2] = out[n] * glm::length(m * v[threadIdx.x]);
    }
    void run(torch::Tensor x, const glm::vec3* v) {
      TORCH_CHECK(x.is_cuda() && x.dim() == 1, "a message");
      std::cout << x.options() << std::get<0>(torch::max(x, 0)).dim();
      py::arg("x").none(true) = 1;
      auto y = torch::empty({x.size(0), 2}, x.options().dtype(torch::kFloat32));
      AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "scale", [&] {
        scale<scalar_t><<<3, 48, 0, at::cuda::getCurrentCUDAStream()>>>(y.data_ptr<scalar_t>(), v, x.numel());
      });
    })");
  const Report result = report();
  EXPECT_THAT(result.problems(), IsEmpty());
  EXPECT_THAT(result.all("kernels", "status"), ElementsAre("analysed"));
  ASSERT_THAT(result.flagged(), ElementsAre("scale"));
  EXPECT_THAT(result.text, HasSubstr("48 threads")) << "the launch is seen";
}

TEST_F(Recovery, TakesNoGuessThatFailsForBrokenCode) {
  write("a.cu", R"(
    Unknown unrelated();
    __global__ void add(int* p, int step) { p[threadIdx.x * step] += 1; }
    void start(int* p, int step) { add<<<1, 64>>>(p, step); }
    template <class T> __global__ void open(T* p) { p[T::at()] = 0; }
    template <class T> void both(T* p) { open<<<1, 1>>>(p); start(nullptr, T::step); }
    void run(int* p) { start(p, 0); })");
  EXPECT_THAT(report().flagged(), ElementsAre("add"));
}

TEST_F(Recovery, ThePreludeTakesNoNameFromTheUser) {
  // The prelude's layer for <vector> also has <map>.
  write("a.cu",
        "#include <vector>\nusing namespace std;\n__device__ int map[4];\n"
        "__global__ void k() { map[0] += threadIdx.x; }\n");
  const Report result = report();
  EXPECT_THAT(result.problems(), IsEmpty());
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
}

TEST_F(Recovery, AssumesAMacroWithoutWhichTheCodeDoesNotCompile) {
  write("a.cu",
        "#ifdef WITH_GPU\n#define SLOT 3\n#endif\n__global__ void k(int* p) { p[SLOT] += "
        "threadIdx.x; }\n");
  const Report result = report();
  EXPECT_THAT(result.flagged(), ElementsAre("k"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("-DWITH_GPU was assumed")));
  EXPECT_THAT(report({".", "--", "-DWITH_GPU"}).problems(), IsEmpty());
}

TEST_F(Recovery, FindsAMissingBarrierBehindMacrosThatTheHostSets) {
  const auto reportWith = [&](const std::string& barrier) {
    write("a.cu", R"(
      __global__ void rotate(real4* data) {
        __shared__ real4 tile[TILE];
        tile[threadIdx.x] = data[threadIdx.x];
        )" + barrier + R"(
        data[threadIdx.x] = tile[(threadIdx.x + 1) % TILE];
      })");
    return report();
  };
  const Report racy = reportWith("");
  EXPECT_THAT(racy.all("findings", "rule"), ElementsAre("missing-sync"));
  EXPECT_THAT(racy.text, HasSubstr("-Dreal4=float4"));
  const Report fixed = reportWith("__syncthreads();");
  EXPECT_THAT(fixed.flagged(), IsEmpty());
  EXPECT_THAT(fixed.all("kernels", "status"), ElementsAre("partial"));
  EXPECT_THAT(reportWith("SYNC_THREADS;").flagged(), IsEmpty());
}

TEST_F(Recovery, AnErrorElsewhereCostsNoGenericLambda) {
  write("a.cu", R"(
    #include <DirectXMath.h>
    Unknown elsewhere();
    template <bool kTwice> __global__ void k(DirectX::XMFLOAT3* p) {
      auto put = [&](auto value) {
        if constexpr (kTwice) { p[threadIdx.x].y = value; }
        p[threadIdx.x].x = value;
      };
      put(1);
    }
    void run(DirectX::XMFLOAT3* p) { k<false><<<1, 32>>>(p); })");
  EXPECT_THAT(report().all("kernels", "status"), ElementsAre("analysed"));
}

TEST_F(Recovery, RecoversKernelByKernelAndNamesWhatIsLost) {
  write("a.cu", "#include <vendor/api.h>\n" + racy("intact") +
                    "__device__ void helper() { vendor::sync(); }\n"
                    "__global__ void damaged(int* p) { helper(); p[threadIdx.x] = 1; }\n"
                    "#ifdef EXTRA\n" +
                    racy("inactive") + "#endif\n");
  const Report result = report();
  EXPECT_THAT(result.kernels(), ElementsAre("intact", "damaged"));
  EXPECT_THAT(result.all("kernels", "status"), ElementsAre("analysed", "partial"));
  EXPECT_THAT(result.all("kernels", "reason").back(), AllOf(HasSubstr("a.cu:3"), HasSubstr("-I")));
  EXPECT_THAT(result.problems(),
              ElementsAre(HasSubstr("'vendor/api.h' was not found"), HasSubstr("'vendor'"),
                          AllOf(HasSubstr("'inactive'"), HasSubstr("-DEXTRA"))));
}

TEST_F(Recovery, AStatementThatAnErrorDropsLeavesNoStoreCleared) {
  write("a.cu", "__global__ void k(int* p) { p[threadIdx.x] = 1; half typed p[0] = 2; }\n");
  EXPECT_EQ(report().json.at("kernels").at(0).at("stores").at(0).at("class"), "undecided");
}

TEST_F(Recovery, AKernelThatAnErrorSwallowsIsStillListed) {
  write("a.cu", "void open() {\n" + racy("swallowed"));
  const Report result = report();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.kernels(), ElementsAre("swallowed"));
  EXPECT_THAT(result.all("kernels", "status"), Each("skipped"));
}

}  // namespace
}  // namespace crl::test
