#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Census : public testing::Test, protected Sandbox {
 protected:
  /// "kernel: target: class" for each store, with the reason of an undecided one.
  Words stores(const std::string& path) {
    const json report = lint({"--format=json", path}).json();
    Words lines;
    for (const json& kernel : report.at("kernels")) {
      for (const json& store : kernel.at("stores")) {
        const std::string verdict = store.at("class");
        lines.push_back(kernel.value("name", "") + ": line " + store.at("line").dump() + ": " +
                        (verdict == "undecided" ? store.value("reason", "") : verdict));
      }
    }
    return lines;
  }
};

TEST_F(Census, ListsWhatALauncherElsewhereRuns) {
  write("a.cu", R"(template <class F> void parallelFor(int n, F f);
    struct Pair { float x, y; __device__ void operator+=(float d) { x += d; y += d; } };
    struct Shift {
      Pair* pairs;
      __device__ void operator()(int i) const {
        Pair pair = pairs[i];
        pair += 1;
        pairs[i] = pair;
      }
    };
    void run(Pair* pairs) {
      parallelFor(64, Shift{pairs});
      parallelFor(64, [=] __device__(int i) { pairs[i] += 1; });
    })");
  const std::string reason = "'parallelFor' runs it, and is not followed";
  EXPECT_THAT(stores("a.cu"),
              ElementsAre("Shift: line 8: " + reason, "lambda in run: line 2: " + reason,
                          "lambda in run: line 2: " + reason));
  EXPECT_EQ(lint({"a.cu"}).status, 0);
}

TEST_F(Census, AFunctionThatAnyUnitDecidesIsDecided) {
  write("clear.cuh", "__device__ void clear(int* cells) { cells[threadIdx.x] = 0; }\n");
  write("library.cu", "#include \"clear.cuh\"\n");
  EXPECT_THAT(stores("."), ElementsAre("clear: line 1: no kernel in sight calls it"));
  write("user.cu", "#include \"clear.cuh\"\n__global__ void reset(int* cells) { clear(cells); }\n");
  EXPECT_THAT(stores("."), ElementsAre("reset: line 1: race-free"));
}

TEST_F(Census, AnUnknownCallReachesOnlyTheGlobalsThatItCanName) {
  write("a.cu", R"(__device__ int visible[64];
    static __device__ int hidden[64];
    __device__ void elsewhere();
    __global__ void fill() {
      visible[threadIdx.x] = 1;
      hidden[threadIdx.x] = 1;
      elsewhere();
    })");
  EXPECT_THAT(
      stores("a.cu"),
      ElementsAre(testing::StartsWith("fill: line 5: a call of 'elsewhere' may access 'visible'"),
                  "fill: line 6: race-free"));
}

TEST_F(Census, ABarrierThatMayDivergeIsNotClean) {
  write("a.cu", R"(__global__ void wait(int* out) {
      if (__float2int_rn(sinf(threadIdx.x)) > 0) __syncthreads();
      out[threadIdx.x] = 1;
    })");
  const json kernel = lint({"--format=json", "a.cu"}).json().at("kernels").at(0);
  EXPECT_EQ(kernel.at("status"), "partial");
  EXPECT_THAT(kernel.value("reason", ""), HasSubstr("barrier on line 2"));
}

TEST_F(Census, TheModelInTheDocsIsWhatIsPrinted) {
  write("reverse.cu", R"(__global__ void reverse(int* cells) {
      __shared__ int tile[64];
      tile[threadIdx.x] = cells[threadIdx.x];
      __syncthreads();
      cells[threadIdx.x] = tile[63 - threadIdx.x];
    }

    void run(int* cells) { reverse<<<1, 64>>>(cells); })");
  const RunResult result = lint({"--dump-model", "reverse.cu"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(readFile(CRL_SOURCE_DIR "/docs/command-line.md"),
              HasSubstr("--dump-model reverse.cu\n" + result.out + "```\n"));
  EXPECT_EQ(lint({"--dump-model", "reverse.cu"}).out, result.out) << "from the cache";
}

}  // namespace
}  // namespace crl::test
