#include "policy/apply_fixes.h"

#include <gmock/gmock.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

Finding replacing(const std::string& file, unsigned column, unsigned endColumn, const char* text) {
  Finding finding;
  finding.fix = Fix{"", {{{file, 1, column, 1, endColumn}, text}}};
  return finding;
}

const std::map<std::string, std::uint64_t> kNoHashes;

FileSnapshot now() { return {kNoHashes, std::chrono::system_clock::now()}; }

TEST(ApplyFixes, LeavesOutRepeatsAndOverlaps) {
  const Sandbox sandbox;
  sandbox.write("a.cu", "abcdef\n");
  const std::string file = sandbox.path("a.cu");
  const FixTally tally =
      llvm::cantFail(applyFixes({replacing(file, 2, 4, "X"), replacing(file, 2, 4, "X"),
                                 replacing(file, 3, 6, "Y"), replacing(file, 4, 5, "long")},
                                now()));
  EXPECT_EQ(tally.fixes, 2);
  EXPECT_EQ(sandbox.read("a.cu"), "aXlongef\n");
}

TEST(ApplyFixes, GoesByContentsAndNotByTimeStamps) {
  const Sandbox sandbox;
  const std::string file = sandbox.path("a.cu");
  const std::map<std::string, std::uint64_t> hashes{{file, llvm::xxh3_64bits("abc")}};
  const auto start = std::chrono::system_clock::now() - std::chrono::minutes(1);
  const auto errorWith = [&](const FileSnapshot& snapshot) {
    return llvm::toString(applyFixes({replacing(file, 1, 2, "X")}, snapshot).takeError());
  };
  sandbox.write("a.cu", "older");
  std::filesystem::last_write_time(file,
                                   std::filesystem::last_write_time(file) - std::chrono::hours(1));
  EXPECT_THAT(errorWith({hashes, start}), testing::HasSubstr("changed during the run"));
  EXPECT_THAT(errorWith({kNoHashes, start}), testing::HasSubstr("changed during the run"));
  EXPECT_EQ(sandbox.read("a.cu"), "older");
  sandbox.write("a.cu", "abc");
  EXPECT_EQ(errorWith({hashes, start}), "");
  EXPECT_EQ(sandbox.read("a.cu"), "Xbc");
}

TEST(ApplyFixes, InsertsOnceAndOnlyOnRequestIfItIsDoubtful) {
  const Sandbox sandbox;
  sandbox.write("a.cu", "abc");
  Finding finding = replacing(sandbox.path("a.cu"), 2, 2, "X");
  finding.fix->doubt = "it may be wrong";
  EXPECT_EQ(llvm::cantFail(applyFixes({finding}, now())).fixes, 0);
  EXPECT_EQ(llvm::cantFail(applyFixes({finding, finding}, now(), /*unsafeToo=*/true)).fixes, 1);
  EXPECT_EQ(sandbox.read("a.cu"), "aXbc");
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
      now());
  ASSERT_EQ(setresuid(user, user, user), 0);
  EXPECT_THAT(llvm::toString(tally.takeError()), testing::HasSubstr("b.cu' is read-only"));
  EXPECT_EQ(sandbox.read("a.cu"), "abc");
}

}  // namespace
}  // namespace crl::test
