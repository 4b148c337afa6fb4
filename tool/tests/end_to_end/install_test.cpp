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
  void SetUp() override {
    if (std::filesystem::exists(CRL_BUILD_DIR "/lib/cuda-race-lint"))
      GTEST_SKIP() << "scripts/check-packages tests the installation of a portable build";
  }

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

TEST_F(Install, ThePackageRunnerUnpacksOnlyWhatItCanTrust) {
  ASSERT_EQ(run({"cmake", "--install", CRL_BUILD_DIR, "--prefix", path("folder")}).status, 0);
  ASSERT_EQ(run({"tar", "--create", "--use-compress-program=gzip -1", "--file=a b.tar.gz",
                 "folder/bin", "folder/share"})
                .status,
            0);
  write("a.cu", kLostUpdate);
  const auto lintWith = [&](const std::string& package) {
    return run({"XDG_CACHE_HOME=" + path("cache").string(), CRL_SOURCE_DIR "/scripts/run-package",
                "--package=" + package, "--no-cache", "a.cu"});
  };
  expectRefusal(lintWith("missing.tar.gz"), "cannot read the package");
  expectRefusal(lintWith("a b.tar.gz#sha256=" + std::string(64, '0')), "stated SHA-256");
  EXPECT_EQ(lintWith("a.cu").status, 2);
  const RunResult result =
      lintWith("a b.tar.gz#sha256=" + run({"sha256sum", "a b.tar.gz"}).out.substr(0, 64));
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, HasSubstr("[needs-atomic]"));
}

TEST_F(Install, FindsTheHeadersWherePipPutsThem) {
  const auto directoriesOf = [&](const std::string& environment) {
    write("a.cu", kLostUpdate);
    EXPECT_EQ(
        lint({"--cuda-path", environment, "--export-compile-commands=exported", "a.cu"}).status, 0);
    return read("exported/compile_commands.json");
  };
  const std::string nvidia = "venv/lib/python3.12/site-packages/nvidia/";
  write(nvidia + "cuda_runtime/include/cuda_runtime.h", "");
  expectRefusal(lint({"--cuda-path", "venv", "."}), "include/crt");
  write(nvidia + "cuda_nvcc/include/crt/host_config.h", "");
  write(nvidia + "cublas/include/cublas_v2.h", "");
  EXPECT_THAT(directoriesOf("venv"),
              AllOf(HasSubstr("cuda_runtime/include"), HasSubstr("cuda_nvcc/include"),
                    HasSubstr("cublas/include")));
  write(nvidia + "cu13/include/cuda_runtime.h", "");
  write(nvidia + "cu13/include/crt/host_config.h", "");
  EXPECT_THAT(directoriesOf("venv"), AllOf(HasSubstr("cu13/include"), Not(HasSubstr("cublas"))));
}

}  // namespace
}  // namespace crl::test
