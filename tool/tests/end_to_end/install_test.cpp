#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Install : public testing::Test, protected Sandbox {
 protected:
  void expectWorking(const std::string& prefix) {
    const std::string program = path(prefix + "/bin/cuda-race-lint");
    const std::string plugin = path(prefix + "/lib/libcuda-race-tidy.so");
    for (const std::string& file : {program, plugin}) {
      EXPECT_THAT(run({"ldd", file}).out, AllOf(HasSubstr("libLLVM"), Not(HasSubstr("not found")),
                                                Not(HasSubstr(CRL_BUILD_DIR))));
    }
    write("a.cu", kLostUpdate);
    EXPECT_THAT(run({program, "a.cu"}).out, HasSubstr("[needs-atomic]"));
    EXPECT_EQ(run({program, "--export-compile-commands=tidy", "a.cu"}).status, 0);
    EXPECT_THAT(read("tidy/compile_commands.json"), Not(HasSubstr(CRL_SOURCE_DIR)));
    EXPECT_THAT(run({CRL_LLVM_TOOLS "/clang-tidy", "--load", plugin, "--checks=-*,cuda-race-*",
                     "-p", "tidy", "a.cu"})
                    .out,
                HasSubstr("[cuda-race-needs-atomic]"));
  }
};

TEST_F(Install, WorksUnderAnyPrefix) {
  ASSERT_EQ(run({"cmake", "--install", CRL_BUILD_DIR, "--prefix", path("my prefix")}).status, 0);
  expectWorking("my prefix");
}

TEST_F(Install, TheDebianPackageDeclaresWhatItNeeds) {
  if (run({"dpkg-shlibdeps", "--version"}).status != 0) GTEST_SKIP() << "dpkg-dev is not installed";
  const RunResult cpack = run({"cpack", "--config", CRL_BUILD_DIR "/CPackConfig.cmake", "-B",
                               path(), "-D", "CPACK_DEBIAN_FILE_NAME=a.deb"});
  ASSERT_EQ(cpack.status, 0) << cpack.out << cpack.err;
  EXPECT_THAT(run({"dpkg-deb", "--field", "a.deb", "Depends"}).out,
              AllOf(HasSubstr("libclang-cpp22"), HasSubstr("libclang-common-22-dev"),
                    HasSubstr("libz3-4")));
  ASSERT_EQ(run({"dpkg-deb", "--extract", "a.deb", "root"}).status, 0);
  expectWorking("root/usr");
}

}  // namespace
}  // namespace crl::test
