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
              Each(AnyOf("race-free", "undecided")));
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
