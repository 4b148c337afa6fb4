// Kernels that may stay undecided, but on which one verdict would be plain wrong.

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::AnyOf;
using testing::Contains;
using testing::Each;
using testing::IsEmpty;
using testing::Ne;
using testing::Not;

/// The classes of all stores.
Words classesIn(const std::string& source) {
  const Sandbox sandbox;
  sandbox.write("kernel.cu", source);
  const nlohmann::json report =
      sandbox.lint({"--format=json", "--memory-limit=1024", "kernel.cu"}).json();
  EXPECT_EQ(report.at("files").at(0).at("status"), "ok") << report.at("files");
  Words classes;
  for (const nlohmann::json& kernel : report.at("kernels")) {
    for (const nlohmann::json& store : kernel.at("stores")) classes.push_back(store.at("class"));
  }
  EXPECT_THAT(classes, Not(IsEmpty()));
  return classes;
}

TEST(Verdicts, ABarrierThatOnlySomeIterationsPassGivesNoAlarm) {
  EXPECT_THAT(classesIn(R"(
    __global__ void around(int* out) {
      __shared__ int s[64];
      s[threadIdx.x] = 1;
      for (int i = 0; i < 4; ++i) if (i > 0) __syncthreads();
      out[threadIdx.x] = s[63 - threadIdx.x];
    }
    __global__ void inside(int* out) {
      __shared__ int s[64];
      for (int i = 0; i < 12; ++i) {
        if (i == 0) s[threadIdx.x] = 1;
        if (i == 5) __syncthreads();
        if (i == 10) out[threadIdx.x] = s[63 - threadIdx.x];
      }
    })"),
              Each(AnyOf("race-free", "tested")));
}

TEST(Verdicts, AnUnseenCalleeMayUseThreadIds) {
  EXPECT_THAT(classesIn("__device__ void put(int*); __global__ void k(int* out) { put(out); }"),
              Each(Ne("race-free")));
}

TEST(Verdicts, AnArgumentWrapsWhenItIsNarrowedToAByte) {
  EXPECT_THAT(classesIn(R"(
    __global__ void k(int m) {
      __shared__ int s[256];
      s[(unsigned char)(m - 4)] = threadIdx.x;
    }
    void launch(int m) { if (m == 1 || m == 2) k<<<1, 32>>>(m); })"),
              Each(Ne("race-free")));
}

TEST(Verdicts, AHostCheckHoldsForAnArgumentThatIsOnlyStored) {
  EXPECT_THAT(classesIn(R"(
    __global__ void k(int* out, int n) { *out = n > 3 ? 1 : threadIdx.x; }
    void launch(int* out, int n) { if (n == 4 || n == 5) k<<<1, 32>>>(out, n); })"),
              Each(AnyOf("benign-same-value", "undecided")));
}

TEST(Verdicts, CommentsAndLabelsHideNoStoreInPtx) {
  EXPECT_THAT(classesIn(R"(
    __global__ void k(int* out) {
      asm volatile("prefetch.global.L2 [%0];" :: "l"(out));
      asm volatile("/* all; */ HERE:st.global.u32 [%0], %1;" :: "l"(out), "r"(threadIdx.x));
    })"),
              Contains(Ne("race-free")));
}

TEST(Verdicts, ArithmeticAfterAnAddressConversionInPtxCounts) {
  EXPECT_THAT(classesIn(R"(
    __global__ void k() {
      __shared__ int s[64];
      unsigned at;
      asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; and.b32 %0, %0, -256; }"
          : "=r"(at) : "l"(&s[threadIdx.x]));
      asm volatile("st.shared.u32 [%0], %1;" :: "r"(at), "r"(threadIdx.x));
    })"),
              Each(Ne("race-free")));
}

TEST(Verdicts, AHostCallThatIsNotFollowedMayChangeAGlobal) {
  const std::string source = R"(
    bool together;
    __global__ void k(int* p, bool all) { p[all ? 0 : threadIdx.x] += 1; }
    void parse(int count) { if (count > 0) { USE; parse(count - 1); } }
    void launch(int* p) { together = false; parse(2); k<<<1, 64>>>(p, together); })";
  EXPECT_THAT(classesIn("#define USE if (count == 1) together = true" + source),
              Each(Ne("race-free")));
  EXPECT_THAT(classesIn("#define USE if (together) return" + source), Each("race-free"));
}

TEST(Verdicts, AMethodThatCallsItselfMayMoveOn) {
  EXPECT_THAT(classesIn(R"(
    struct Walk {
      int* cells;
      unsigned at;
      __device__ void go() { cells[at] += 1; if (at-- > 0) go(); }
    };
    __global__ void k(int* cells) { Walk{cells, threadIdx.x}.go(); })"),
              Each(Ne("race-free")));
}

TEST(Verdicts, ClusterScopeOrdersNoBlocksOfALaunchWithoutClusters) {
  EXPECT_THAT(classesIn(R"(
    __global__ void builtIn(int* count) {
      __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER);
    }
    __global__ void ptx(int* count) {
      asm volatile("red.relaxed.cluster.global.add.u32 [%0], 1;" :: "l"(count));
    }
    __global__ void handOff(int* data, int* flag) {
      if (blockIdx.x == 0) {
        *data = 1;
        asm volatile("st.release.cluster.u32 [%0], 1;" :: "l"(flag));
      } else {
        while (__nv_atomic_load_n(flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER) == 0) {}
        printf("%d", *data);
      }
    }
    void launch(int* p, int* q) {
      builtIn<<<2, 1>>>(p);
      ptx<<<2, 1>>>(p);
      handOff<<<2, 1>>>(p, q);
    })"),
              Each(AnyOf("needs-atomic", "missing-sync")));
}

TEST(Verdicts, ALoopThatReturnsInsideAnotherLoopEnds) {
  EXPECT_THAT(classesIn(R"(
    __global__ void k(int* out, int m) {
      out[blockIdx.x * 64 + threadIdx.x] = m;
      for (int i = (4 << m) % 8; i > 0; --i) {
        for (int j = 6; j < 140; j += 64) if (i == 1) return;
        __syncwarp();
        int seen = out[threadIdx.x];
      }
      __syncwarp();
      out[threadIdx.x] = 1;
    }
    void launch(int* out, int m) { if (m == 5 || m == 6) k<<<2, 64>>>(out, m); })"),
              Contains(Ne("race-free")));
}

}  // namespace
}  // namespace crl::test
