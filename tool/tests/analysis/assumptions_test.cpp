// Which assumptions a store names, and where giving one up leaves a store undecided.

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// The class of each store, and then its reason.
Words verdictsIn(const std::string& source) {
  const Sandbox sandbox;
  sandbox.write("kernel.cu", source);
  const nlohmann::json report = sandbox.lint({"--format=json", "kernel.cu"}).json();
  Words verdicts;
  for (const nlohmann::json& store : report.at("kernels").at(0).at("stores"))
    verdicts.push_back(store.at("class").get<std::string>() + " " + store.value("reason", ""));
  return verdicts;
}

TEST(Assumptions, AStoreThatTheFactsProveNamesNone) {
  EXPECT_THAT(verdictsIn(R"(
    __global__ void fill(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
    void run(int* out) { fill<<<4, 64>>>(out); })"),
              ElementsAre("race-free "));
}

TEST(Assumptions, ACallThatIsNotFollowedMayReadAnId) {
  const auto lastVerdict = [](const std::string& body) {
    return verdictsIn(R"(
      __device__ int rowOf();
      __device__ void fetchRow(int& row);
      __global__ void add(int* out) { )" +
                      body + " }")
        .back();
  };
  for (const char* body :
       {"if (threadIdx.x == 0) out[rowOf() / 2] += 1;", "if (threadIdx.x == 0 && rowOf()) ++*out;",
        "__shared__ int row; if (threadIdx.x == 0) fetchRow(row); __syncthreads();"
        "out[row * 128 + threadIdx.x] += 1;"})
    EXPECT_THAT(lastVerdict(body), StartsWith("undecided it depends on which ids a call of"));
  EXPECT_THAT(lastVerdict("if (rowOf()) out[blockIdx.x * 128 + threadIdx.x] += 1;"),
              StartsWith("race-free"));
}

TEST(Assumptions, ACountKeepsALoopInsideItsArray) {
  EXPECT_THAT(verdictsIn(R"(
    struct Feature { float scale, angles[4]; };
    __global__ void fill(Feature* features, const int* counts, int count) {
      __shared__ float rows[64][4];
      Feature& own = features[blockIdx.x * blockDim.x + threadIdx.x];
      own.scale = threadIdx.x;
      for (int i = 0; i < counts[threadIdx.x]; ++i) own.angles[i] = i;
      for (int i = 0; i < count; ++i) rows[threadIdx.x][i] = threadIdx.x;
    })"),
              AllOf(testing::SizeIs(3),
                    testing::Each(AllOf(StartsWith("race-free"), HasSubstr("in-bounds")))));
}

TEST(Assumptions, EachStoreNamesItsOwn) {
  EXPECT_THAT(verdictsIn(R"(
    __global__ void fill(int* rows, int* tiles, int pitch) {
      __shared__ int own[1024];
      own[threadIdx.x] = 1;
      rows[blockIdx.x * pitch + threadIdx.x] += 1;
      tiles[blockIdx.x * 128 + threadIdx.x] += 1;
    })"),
              ElementsAre("race-free assuming unused-dimension",
                          AllOf(HasSubstr("layout"), HasSubstr("no-alias")),
                          AllOf(HasSubstr("block-size"), Not(HasSubstr("layout")))));
}

TEST(Assumptions, AStorePastTheEndOfASharedArrayIsUndecided) {
  EXPECT_THAT(verdictsIn(R"(
    __global__ void stage() {
      __shared__ int small[128], large[256];
      small[threadIdx.x] = threadIdx.x;
      large[threadIdx.x] = 2;
    }
    void run() { stage<<<1, 256>>>(); })"),
              ElementsAre(AllOf(StartsWith("undecided"), HasSubstr("the end of 'small'")),
                          StartsWith("race-free")));
}

TEST(Assumptions, APointerOfUnknownOriginMayMeetWhatHasEscaped) {
  EXPECT_THAT(verdictsIn(R"(
    __global__ void relay(float* escaped, float* kept, float** slots) {
      slots[63 - threadIdx.x] = escaped + threadIdx.x;
      __syncthreads();
      const float value = *slots[threadIdx.x * threadIdx.x % 61];
      escaped[threadIdx.x] = value;
      kept[threadIdx.x] = value;
    }
    void run(float* a, float* b, float** slots) { relay<<<1, 64>>>(a, b, slots); })"),
              ElementsAre(StartsWith("race-free"), StartsWith("missing-sync"),
                          "race-free assuming no-alias"));
}

}  // namespace
}  // namespace crl::test
