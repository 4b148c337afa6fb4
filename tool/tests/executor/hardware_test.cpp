// The executor has to compute the checksums that runtime-checks/arithmetic.cu confirms on a GPU.
#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

// The prover does not follow the index, so only a run that reaches a store decides it.
constexpr const char* kKernel = R"(#include "arithmetic.cuh"
  using namespace crl::checks;
  __global__ void compare(unsigned* right, unsigned* wrong) {
    const unsigned own = __byte_perm(threadIdx.x, 0, 0x4440);
    if (checksumOf<GROUP>(ROUNDS) == GROUP::kChecksum)
      right[own] = threadIdx.x;
    else
      wrong[own] = threadIdx.x;
  }
  void run(unsigned* right, unsigned* wrong) { compare<<<1, kLanes>>>(right, wrong); })";

/// The stores that a run has reached, of those two.
Words reachedStores(const std::string& group, const std::string& rounds = "kInputRounds") {
  const Sandbox sandbox;
  sandbox.write("a.cu", kKernel);
  const std::string headers = CRL_SOURCE_DIR "/runtime-checks";
  const nlohmann::json report =
      sandbox
          .lint({"--format=json", "a.cu", "--", "-arch=sm_90", "-I" + headers, "-DGROUP=" + group,
                 "-DROUNDS=" + rounds})
          .json();
  Words reached;
  for (const nlohmann::json& store : report.at("kernels").at(0).at("stores")) {
    if (store.at("file") == "a.cu" && store.at("class") == "tested")
      reached.emplace_back(store.at("line") == 6 ? "right" : "wrong");
  }
  return reached;
}

class Hardware : public testing::TestWithParam<const char*> {};

TEST_P(Hardware, AndTheExecutorAgree) {
  EXPECT_THAT(reachedStores(GetParam()), testing::ElementsAre("right"));
}

INSTANTIATE_TEST_SUITE_P(Checksums, Hardware,
                         testing::Values("Integers", "LongIntegers", "BitInstructions",
                                         "ProductsAndCarries", "Floats", "Conversions", "Halves",
                                         "Roundings", "Atomics", "Shuffles", "VotesAndReductions"),
                         [](const auto& group) { return std::string(group.param); });

TEST(Checksums, DifferWithARoundLeftOut) {
  EXPECT_THAT(reachedStores("Integers", "kInputRounds-1"), testing::ElementsAre("wrong"));
}

}  // namespace
}  // namespace crl::test
