#include "policy/apply_fixes.h"

#include <gmock/gmock.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

Finding replacing(const std::string& file, unsigned column, unsigned endColumn, const char* text) {
  Finding finding;
  finding.fix = Fix{"", {{{file, 1, column, 1, endColumn}, text}}};
  return finding;
}

TEST(ApplyFixes, LeavesOutRepeatsAndOverlaps) {
  const Sandbox sandbox;
  sandbox.write("a.cu", "abcdef\n");
  const std::string file = sandbox.path("a.cu");
  const FixTally tally =
      llvm::cantFail(applyFixes({replacing(file, 2, 4, "X"), replacing(file, 2, 4, "X"),
                                 replacing(file, 3, 6, "Y"), replacing(file, 4, 5, "long")},
                                std::chrono::system_clock::now()));
  EXPECT_EQ(tally.fixes, 2);
  EXPECT_EQ(sandbox.read("a.cu"), "aXlongef\n");
}

TEST(ApplyFixes, RefusesAFileThatWasSavedMeanwhile) {
  const Sandbox sandbox;
  sandbox.write("a.cu", "abc");
  const auto start = std::chrono::system_clock::now() - std::chrono::minutes(1);
  EXPECT_THAT(
      llvm::toString(applyFixes({replacing(sandbox.path("a.cu"), 1, 2, "X")}, start).takeError()),
      testing::HasSubstr("changed during the run"));
  EXPECT_EQ(sandbox.read("a.cu"), "abc");
}

}  // namespace
}  // namespace crl::test
