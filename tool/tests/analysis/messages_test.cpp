// Where a finding stands, what it is merged with, and what it advises.

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Messages : public testing::Test, protected Sandbox {
 protected:
  std::string textFor(const std::string& source) {
    write("a.cu", source);
    return lint({"--all-stores", "a.cu"}).out;
  }

  std::vector<int> lines() {
    std::vector<int> found;
    const nlohmann::json report = lint({"--format=json", "a.cu"}).json();
    for (const nlohmann::json& finding : report.at("findings")) found.push_back(finding.at("line"));
    return found;
  }

  /// The file after its unsafe fixes, which must leave no finding.
  std::string mended() {
    EXPECT_THAT(lint({"--fix", "--unsafe-fixes", "a.cu"}).out, testing::EndsWith("0 findings\n"));
    return read("a.cu");
  }
};

TEST_F(Messages, AStoreInASmallHelperIsShownAtItsCall) {
  EXPECT_THAT(
      textFor(R"(template <class T> __device__ void put(T* to, T v) { to->x = v.x; to->y = v.y; }
    template <class T, int N> __global__ void k(T* a, const T* in) {
      put(a + threadIdx.x / N, in[threadIdx.x]);
    }
    void run(int2* a, int2* b) { k<int2, 2><<<1, 64>>>(a, b); })"),
      AllOf(HasSubstr("in the instance 'k<int2, 2>'"), HasSubstr("the store is here")));
  EXPECT_THAT(lines(), ElementsAre(3));
}

constexpr const char* kTileLibrary = R"(namespace tiles {
    template <class T> struct Tile { T* data; };
    struct Move { template <class T> __device__ void operator()(const T& from, T& to) { to = from; } };
    template <class F, class T> __device__ void apply(F f, const T* from, T* to) { f(*from, *to); }
    template <class T> __device__ void each(Tile<T> from, Tile<T> to) { apply(Move{}, from.data, to.data); }
    template <class T> __device__ void checked(Tile<T> from, Tile<T> to) { each(from, to); }
    template <class T> __device__ void copy(Tile<T> from, Tile<T> to) { checked(from, to); }
    template <class T> __device__ void copy(Tile<T> from, T* unrelated) { *unrelated = *from.data; }
    })";

TEST_F(Messages, AStoreInALibrarysAlgorithmIsShownAtItsCall) {
  write("tiles.h", kTileLibrary);
  // The prover finds the one race, and the executor the other.
  for (const std::string index : {"threadIdx.x / 2", "half(threadIdx.x)"}) {
    EXPECT_THAT(textFor(R"(#include "tiles.h"
      __device__ int half(int n) { return n < 2 ? 0 : 1 + half(n - 2); }
      __global__ void k(int* a, int* b) {
        tiles::copy(tiles::Tile<int>{b + threadIdx.x}, tiles::Tile<int>{a + )" +
                        index + R"(});
      }
      void run(int* a, int* b) { k<<<1, 8>>>(a, b); })"),
                AllOf(HasSubstr("values to 'a["), HasSubstr("the store is here"),
                      Not(HasSubstr("reached through"))));
    EXPECT_THAT(lines(), ElementsAre(4));
  }
}

TEST_F(Messages, AnUnresolvedCallOfALibraryStandsForItsStores) {
  write("tiles.h", kTileLibrary);
  const auto kernel = [](const std::string& index) {
    return R"(#include "tiles.h"
      template <class T> __global__ void k(T* a, T* b) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        tiles::copy(tiles::Tile<T>{b + i}, tiles::Tile<T>{a + )" +
           index + R"(});
      })";
  };
  EXPECT_THAT(textFor(kernel("i")), HasSubstr("1 store: 1 tested, 0 undecided"));
  EXPECT_THAT(textFor(kernel("i / 2")), HasSubstr("1 store: 1 undecided"));
}

TEST_F(Messages, AFaultInAHelperIsOneFindingForAllCallers) {
  EXPECT_THAT(textFor(R"(__device__ int neighbour(int v) {
      __shared__ int held[64];
      held[threadIdx.x] = v;
      return held[63 - threadIdx.x];
    }
    __global__ void one(int* a) { a[threadIdx.x] = neighbour(a[threadIdx.x]); }
    __global__ void two(int* a) { a[threadIdx.x] = neighbour(threadIdx.x); })"),
              HasSubstr("also through this call in kernel 'two'"));
  EXPECT_THAT(lines(), ElementsAre(3));
}

TEST_F(Messages, ABarrierThatIsMissingBetweenTwoCallsIsShownInTheirCaller) {
  textFor(R"(__device__ int reversed(int v, int* held) {
      held[threadIdx.x] = v;
      __syncthreads();
      return held[63 - threadIdx.x];
    }
    __device__ int twice(int v) {
      __shared__ int held[64];
      const int once = reversed(v, held);
      return reversed(once, held);
    }
    __global__ void one(int* a) { a[threadIdx.x] = twice(a[threadIdx.x]); }
    __global__ void two(int* a) { a[threadIdx.x] = twice(threadIdx.x); })");
  EXPECT_THAT(lines(), ElementsAre(9));
  mended();
}

TEST_F(Messages, TheComponentsOfOneUpdateAreOneFinding) {
  textFor(R"(__global__ void k(const int* list, const float3* push, float* x, float* y, float* z) {
      const int m = list[threadIdx.x];
      x[m] += push[threadIdx.x].x;
      y[m] += push[threadIdx.x].y;
      z[m] += push[threadIdx.x].z;
    })");
  EXPECT_THAT(lines(), ElementsAre(3));
  EXPECT_THAT(mended(), HasSubstr("atomicAdd(&z[m]"));
}

TEST_F(Messages, WhatOneChangeMendsIsOneFinding) {
  textFor(R"(__global__ void oneBarrier(float* out) {
  __shared__ float x[64], y[64], z[64];
  x[threadIdx.x] = 1;
  y[threadIdx.x] = 2;
  z[threadIdx.x] = 3;
  out[threadIdx.x] = x[63 - threadIdx.x] + y[63 - threadIdx.x] + z[63 - threadIdx.x];
})");
  EXPECT_THAT(lines(), ElementsAre(3));
  mended();
  EXPECT_THAT(textFor(R"(__global__ void oneBranch(int n) {
      if (threadIdx.x < n) {
        __syncthreads();
        __syncthreads();
        __syncthreads();
      }
    })"),
              HasSubstr("a.cu:5:9: note: this barrier has the same cause"));
  EXPECT_THAT(lines(), ElementsAre(3));
  EXPECT_THAT(textFor(R"(__global__ void oneShape(float* x, float* y, float* z) {
      x[threadIdx.x] += blockIdx.y;
      if (y) y[threadIdx.x] += blockIdx.y;
      if (z) z[threadIdx.x] += blockIdx.y;
    }
    void run(dim3 grid, float* x, float* y, float* z) { oneShape<<<dim3(1, grid.y), 64>>>(x, y, z); })"),
              HasSubstr(R"(assume: ["gridDim.y == 1"])"));
  EXPECT_THAT(lines(), ElementsAre(2));
}

TEST_F(Messages, AFlatGridIsSuggestedAlthoughTheBlocksShapeIsInDoubt) {
  EXPECT_THAT(textFor(R"(__global__ void k(float* sums) {
      const int flat = threadIdx.y * blockDim.x + threadIdx.x;
      if (flat < 32) sums[blockIdx.x * blockDim.x + threadIdx.x] += blockIdx.y;
    })"),
              HasSubstr(R"(assume: ["gridDim.y == 1"])"));
}

TEST_F(Messages, ATileThatLeavesItsRowIsToldToGetAGuard) {
  EXPECT_THAT(textFor(R"(__global__ void k(float* c, int n) {
      c[blockIdx.y * n + blockIdx.x * 64 + threadIdx.x] = threadIdx.x;
    }
    void run(float* c, int n) { k<<<dim3((n + 63) / 64, 8), 64>>>(c, n); })"),
              AllOf(HasSubstr("only where 'n % 64 == 0' does not hold: guard the access"),
                    Not(HasSubstr("let one thread"))));
}

TEST_F(Messages, ALoopWithoutBracesHasAPlaceForABarrier) {
  EXPECT_THAT(textFor(R"(__global__ void k() {
  __shared__ int s[256];
  for (int step = 128; step > 0; step /= 2)
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
})"),
              AllOf(HasSubstr("a.cu:4:5: note: a __syncthreads() before this statement clears"),
                    Not(HasSubstr("fix"))));
}

TEST_F(Messages, ABarrierGoesWhereItDoesNotDiverge) {
  EXPECT_THAT(textFor(R"(__global__ void k(int* out, int n) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < n) {
    out[threadIdx.x] = s[63 - threadIdx.x];
  }
})"),
              AllOf(HasSubstr("between lines 3 and 5"),
                    HasSubstr("a.cu:4:3: note: a __syncthreads() before this statement clears")));
  EXPECT_EQ(lint({"--fix", "a.cu"}).status, 1) << "the fix is unsafe";
  EXPECT_THAT(mended(), HasSubstr("threadIdx.x;\n  __syncthreads();\n  if ("));
}

TEST_F(Messages, ALoopMayNeedTwoBarriers) {
  textFor(R"(__global__ void k(int* a, int n) {
  __shared__ int s[64];
  for (int r = 0; r < n; ++r) {
    s[threadIdx.x] = a[r * 64 + threadIdx.x];
#pragma unroll
    for (int i = 0; i < 4; ++i) a[r * 64 + threadIdx.x] += s[(threadIdx.x + i) % 64];
  }
})");
  EXPECT_THAT(mended(), AllOf(HasSubstr("{\n    __syncthreads();\n    s["),
                              HasSubstr(";\n    __syncthreads();\n#pragma unroll\n")));
}

TEST_F(Messages, LanesOfOneWarpGetAWarpBarrier) {
  textFor(R"(__global__ void k(int* out) {
  __shared__ int s[32];
  if (threadIdx.x < 32) {
    s[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = s[31 - threadIdx.x];
  }
}
void run(int* out) { k<<<1, 128>>>(out); })");
  EXPECT_THAT(mended(), HasSubstr("    __syncwarp();\n    out["));
}

TEST_F(Messages, NoBarrierIsOfferedWhereNoneHelps) {
  EXPECT_THAT(textFor(R"(__global__ void k(int* a) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      const int next = a[i + 1];
      a[i] = next;
    })"),
              AllOf(HasSubstr("separate buffer"), Not(HasSubstr("__syncthreads"))));
  EXPECT_THAT(textFor("__global__ void k(int* a) { a[threadIdx.x] = a[threadIdx.x + 1]; }"),
              AllOf(HasSubstr("read into a variable"), Not(HasSubstr("fix"))));
}

TEST_F(Messages, AnUndecidedStoreNamesWhatIsInTheWay) {
  EXPECT_THAT(textFor(R"(__device__ int slotOf(int);
    __global__ void called(int* a) { const int slot = slotOf(threadIdx.x); a[slot] = threadIdx.x; }
    template <int kStep> __global__ void open(int* a) { a[threadIdx.x / kStep] = threadIdx.x; })"),
              AllOf(HasSubstr("a call of 'slotOf'; to settle it, define that function"),
                    HasSubstr("the template parameter 'kStep'; to settle it, launch an instance")));
  EXPECT_THAT(textFor("__global__ void k(char* a, int c) { a[4 * threadIdx.x] = 1; a[4 * "
                      "threadIdx.x + c] = 2; }"),
              HasSubstr("the argument 'c', which only its callers keep in range; to settle it"));
}

}  // namespace
}  // namespace crl::test
