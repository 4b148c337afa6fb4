// Facts that users state, and the findings that ask for them.

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class StatedFacts : public testing::Test, protected Sandbox {
 protected:
  RunResult lintWith(const std::string& facts) {
    write(".cuda-race-lint.yaml", "kernels: {k: {" + facts + "}}\n");
    return lint({"a.cu"});
  }

  /// The finding shows `facts`, and with them there is none.
  void expectClearedBy(const std::string& facts) {
    EXPECT_THAT(lint({"a.cu"}).out, HasSubstr("kernels: {k: {" + facts + "}}"));
    EXPECT_THAT(lintWith(facts).out, testing::EndsWith(" 0 undecided\n0 findings\n"));
  }
};

TEST_F(StatedFacts, WholeTilesClearARaggedRow) {
  write("a.cu", R"(
    struct Image { float* cells; int width; };
    __global__ void k(Image image) {
      image.cells[blockIdx.y * image.width + blockIdx.x * 16 + threadIdx.x] += 1;
    }
    void run(float* cells, int w, int h) { k<<<dim3((w + 15) / 16, h), 16>>>({cells, w}); })");
  expectClearedBy(R"(assume: ["image.width % 16 == 0"])");
  EXPECT_EQ(lintWith(R"(assume: ["image.width % 8 == 0"])").status, 1);
}

TEST_F(StatedFacts, AnOffsetThatPassesTheRangeClearsACopy) {
  write("a.cu", R"(
    __global__ void k(float* a, int n, int shift) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) a[i + shift] = a[i];
    })");
  expectClearedBy(R"(assume: ["shift >= n"])");
}

TEST_F(StatedFacts, AFlatGridClearsASumOfColumns) {
  write("a.cu",
        "__global__ void k(const float* in, float* sums) { sums[threadIdx.x] += in[blockIdx.y]; }");
  expectClearedBy(R"(assume: ["gridDim.y == 1"])");
}

TEST_F(StatedFacts, ATableWithoutDuplicatesClearsItsUpdates) {
  write("a.cu", R"(
    struct List { const int* members; };
    __global__ void k(List list, const float* push, float* speed) {
      speed[list.members[threadIdx.x]] += push[threadIdx.x];
    })");
  EXPECT_THAT(lint({"a.cu"}).out, HasSubstr("warning: if 'list.members' has duplicates, two"));
  expectClearedBy("no-duplicates: [list.members]");
}

TEST_F(StatedFacts, ThreadsThatShareAnEntryStillMeet) {
  write("a.cu", R"(
    __global__ void k(const int* members, const float* push, float* speed) {
      speed[members[threadIdx.x / 2]] += push[threadIdx.x];
    })");
  EXPECT_THAT(lint({"a.cu"}).out, Not(HasSubstr("no-duplicates")));
  EXPECT_THAT(lintWith("no-duplicates: [members]").out, HasSubstr("[needs-atomic]"));
}

TEST_F(StatedFacts, PointersThatMayAliasMeet) {
  write("a.cu",
        "__global__ void k(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x + 1]; }");
  EXPECT_EQ(lint({"a.cu"}).status, 0);
  EXPECT_THAT(lintWith("may-alias: [[in, out]]").out, HasSubstr("[missing-sync]"));
}

TEST_F(StatedFacts, OneThatTheCodeContradictsFailsTheRunAndHidesNothing) {
  write("a.cu", R"(
    __device__ int order[2] = {1, 1};
    __global__ void k(int* a, int n) { a[threadIdx.x % 2] += n; a[8 + order[threadIdx.x % 2]] = 1; }
    void run(int* a, int m) { if (m > 0) k<<<1, 64>>>(a, 2 * m + 10); })");
  const std::pair<const char*, const char*> faults[] = {
      {R"(assume: ["n < 5"])", "'n < 5' cannot hold for the launch of 'k' at a.cu:4"},
      {R"(assume: ["blockDim.x == 2"])", "'blockDim.x == 2' cannot hold"},
      {R"(assume: ["size > 0"])", "kernel 'k' has no integer argument 'size'"},
      {"no-duplicates: [n]", "kernel 'k' has no pointer 'n'"},
      {"no-duplicates: [order]", "the code fills 'order' with duplicates"}};
  for (const auto& [facts, message] : faults) {
    const RunResult result = lintWith(facts);
    EXPECT_EQ(result.status, 2) << facts;
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr(message), HasSubstr("[needs-atomic]")));
  }
}

TEST_F(StatedFacts, SoDoesAnAssertionThatALaunchBreaks) {
  write("a.cu", R"(#include <cassert>
    __global__ void k(int* a) { assert(blockDim.x == 128); a[threadIdx.x % 128] += 1; }
    template <int N> __global__ void unused(int* a) { assert(N == 1); a[threadIdx.x] = 1; }
    void run(int* a) { k<<<1, 256>>>(a); unused<2><<<1, 32>>>(a); })");
  for (const char* flag : {"-DNDEBUG", "-UNDEBUG"}) {
    const RunResult result = lint({"a.cu", "--", flag});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("cannot hold for the launch of 'k'"),
                                           HasSubstr("[needs-atomic]"), Not(HasSubstr("'unused"))));
  }
}

TEST_F(StatedFacts, ACheckCountsWithoutItsHeader) {
  const auto lintAfter = [&](const std::string& check) {
    write("a.cu",
          "__global__ void k(int* a, int w) { a[blockIdx.y * w + blockIdx.x * 16 + threadIdx.x] += "
          "1; }\n"
          "void run(int* a, int w) { " +
              check + "; k<<<dim3((w + 15) / 16, 9), 16>>>(a, w); }");
    return lint({"a.cu"}).out;
  };
  EXPECT_THAT(lintAfter("CHECK_EQ(w % 16, 0) << \"ragged\""), HasSubstr("1 race-free"));
  EXPECT_THAT(lintAfter("MY_ASSERT(w % 16 == 0)"), HasSubstr("1 race-free"));
  EXPECT_THAT(lintAfter("CHECK_NE(w % 16, 0)"), Not(HasSubstr("1 race-free")));
}

}  // namespace
}  // namespace crl::test
