#include "policy/apply_fixes.h"

#include <gmock/gmock.h>
#include <unistd.h>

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

TEST(ApplyFixes, ChangesNoFileIfOneIsReadOnly) {
  const Sandbox sandbox;
  for (const char* name : {"a.cu", "b.cu"}) sandbox.write(name, "abc");
  for (const char* name : {"..", ".", "a.cu"})
    std::filesystem::permissions(sandbox.path(name), std::filesystem::perms::all);
  std::filesystem::permissions(sandbox.path("b.cu"), std::filesystem::perms(0444));

  const uid_t user = getuid();
  const uid_t ordinary = user == 0 ? 65534 : user;  // Nothing is read-only for root.
  ASSERT_EQ(setresuid(ordinary, ordinary, user), 0);
  llvm::Expected<FixTally> tally = applyFixes(
      {replacing(sandbox.path("a.cu"), 1, 2, "X"), replacing(sandbox.path("b.cu"), 1, 2, "X")},
      std::chrono::system_clock::now());
  ASSERT_EQ(setresuid(user, user, user), 0);
  EXPECT_THAT(llvm::toString(tally.takeError()), testing::HasSubstr("b.cu' is read-only"));
  EXPECT_EQ(sandbox.read("a.cu"), "abc");
}

}  // namespace
}  // namespace crl::test
