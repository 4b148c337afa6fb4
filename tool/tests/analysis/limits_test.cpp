#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;

const std::filesystem::path kFolder = CRL_SOURCE_DIR "/test-inputs/limits";

Words inputs() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(kFolder)) {
    if (entry.path().extension() == ".cu") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

bool readsAsClean(const json& kernel) {
  return kernel.at("status") == "analysed" &&
         std::ranges::all_of(kernel.at("stores"), [](const json& store) {
           const std::string verdict = store.at("class");
           return verdict == "race-free" || verdict == "atomic" || verdict == "benign-same-value";
         });
}

class Limits : public testing::TestWithParam<std::string> {};

// Each kernel races in a block of 64. The caps are far above what the budgets allow, and fail a run
// that has none.
TEST_P(Limits, EndWithinTheCapsAndNeverReadAsClean) {
  const std::filesystem::path file = kFolder / (GetParam() + ".cu");
  const json report =
      Sandbox()
          .lint({"--format=json", "--block-dim=64", "--time-limit=60", "--memory-limit=1024", file})
          .json();
  ASSERT_EQ(report.at("files").at(0).at("status"), "ok") << report.at("files");
  EXPECT_EQ(report.at("kernels").size(), llvm::StringRef(readFile(file)).count("__global__"));
  for (const json& kernel : report.at("kernels")) {
    EXPECT_FALSE(readsAsClean(kernel)) << kernel.at("name");
    EXPECT_TRUE(kernel.at("status") == "analysed" || kernel.contains("reason"))
        << kernel.at("name");
    for (const json& store : kernel.at("stores")) {
      EXPECT_TRUE(store.at("class") != "undecided" || store.contains("reason")) << store;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Inputs, Limits, testing::ValuesIn(inputs()), [](const auto& input) {
  std::string name = input.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace crl::test
