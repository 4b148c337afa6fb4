#include <sys/stat.h>

#include <map>

#include "project/tree_test.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using Discovery = TreeTest;

TEST_F(Discovery, FindsKernelsWhateverTheFileIsCalled) {
  write("a.cu", racy("a"));
  write("é t/B.CU", racy("b"));
  write("c.cuh", racy("c"));
  write("d.cpp", racy("d"));
  write("e.hpp", racy("e"));
  write("host.cpp", "const char* text = \"__global__ void no() {}\";\n");
  write("build/CMakeFiles/probe.cu", racy("probe"));
  write(".hidden/f.cu", racy("f"));
  EXPECT_THAT(report().files(),
              UnorderedElementsAre("a.cu", "é t/B.CU", "c.cuh", "d.cpp", "e.hpp"));
}

TEST_F(Discovery, RefusesWhatIsNotCuda) {
  write("notes.md", "# Notes\n");
  write("host.cpp", "int main() {}\n");
  expectRefusal(lint({"gone.cu"}), "'gone.cu' cannot be read");
  expectRefusal(lint({"notes.md"}), "'notes.md' is not a CUDA file");
  expectRefusal(lint({"host.cpp"}), "'host.cpp' is not a CUDA file");
  expectRefusal(lint({"."}), "holds no CUDA file");
  expectRefusal(lint({"--exclude=elsewhere", "."}), "holds no CUDA file");
  expectRefusal(lint({"/dev/null"}), "is not a regular file");
}

TEST_F(Discovery, AFileThatIsNoSourceFailsAlone) {
  write("good.cu", racy("good"));
  write("prose.cu", "Dear reader, this is a letter.\n");
  write("wide.cu", std::string("\xFF\xFE"
                               "i\0n\0t\0",
                               8));
  const Report result = report();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.all("files", "status"), ElementsAre("ok", "recovered", "failed"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("not CUDA source"), HasSubstr("UTF-16")));
  EXPECT_THAT(result.flagged(), ElementsAre("good"));
}

TEST_F(Discovery, ExcludesByGlob) {
  for (const char* name : {"a.cu", "x_test.cu", "lib/b.cu", "lib/old/c.cu", "deep/lib/d.cu"})
    write(name, racy("k"));
  const auto without = [&](const std::string& glob) {
    return report({"--exclude", glob, "."}).files();
  };
  EXPECT_THAT(without("lib"), ElementsAre("a.cu", "x_test.cu"));
  EXPECT_THAT(without("./lib/"), ElementsAre("a.cu", "deep/lib/d.cu", "x_test.cu"));
  EXPECT_THAT(without("**/old/*.cu"),
              ElementsAre("a.cu", "deep/lib/d.cu", "lib/b.cu", "x_test.cu"));
  EXPECT_THAT(without("*_test.cu"), testing::SizeIs(4));
  EXPECT_THAT(without("tree"), testing::SizeIs(5)) << "the current directory's own name";
  EXPECT_THAT(without("*.cu"), IsEmpty());
  EXPECT_THAT(report({"--exclude=lib/**", "--exclude=!b.cu", "--exclude=!c.cu", "lib"}).files(),
              ElementsAre("lib/b.cu"))
      << "as in git, nothing comes back from an excluded folder";
}

TEST_F(Discovery, LeavesOutWhatGitIgnoresButNotWhatItTracks) {
  write(".gitignore", "out/\ngen_*.cu\n!gen_kept.cu\n");
  for (const char* name : {"out/a.cu", "gen_b.cu", "gen_kept.cu", "gen_tracked.cu"})
    write(name, racy("k"));
  ASSERT_EQ(run({"git", "init", "-q"}).status, 0);
  ASSERT_EQ(run({"git", "add", "-f", "gen_tracked.cu"}).status, 0);
  EXPECT_THAT(report().files(), ElementsAre("gen_kept.cu", "gen_tracked.cu"));
  EXPECT_THAT(report({"out", "gen_b.cu"}).files(), ElementsAre("gen_b.cu", "out/a.cu"));
}

TEST_F(Discovery, FollowsLinksOnceAndSurvivesLoops) {
  write("src/a.cu", racy("a"));
  write("elsewhere/b.cu", racy("b"));
  write("c.cu", racy("c"));
  fs::create_symlink("a.cu", path("src/again.cu"));
  fs::create_symlink("self.cu", path("src/self.cu"));
  fs::create_directory_symlink("..", path("src/up"));
  fs::create_directory_symlink("../elsewhere", path("src/linked"));
  fs::create_directory_symlink("../src", path("elsewhere/back"));
  EXPECT_THAT(report({"src"}).files(), ElementsAre("elsewhere/b.cu", "src/a.cu"));
}

TEST_F(Discovery, HeadersAndFragmentsAreReadThroughTheirIncluders) {
  write("Makefile", "");
  write("main.cu",
        "using T = int;\n#include \"parts/part.cu\"\n#include \"lib/inc/k.cuh\"\n" + racy("own"));
  write("parts/part.cu", "__global__ void part(T* p) { p[0] += threadIdx.x; }\n");
  write("lib/inc/k.cuh", "__global__ void header(T* p) { p[0] += threadIdx.x; }\n");
  const Report whole = report();
  EXPECT_THAT(whole.files(), ElementsAre("main.cu"));
  EXPECT_THAT(whole.kernels(), UnorderedElementsAre("own", "part", "header"));
  for (const auto& [named, kernel] :
       {std::pair("parts/part.cu", "part"), {"lib/inc/k.cuh", "header"}}) {
    const Report alone = report({named});
    EXPECT_THAT(alone.flagged(), ElementsAre(kernel));
    EXPECT_THAT(alone.problems(), IsEmpty());
  }
}

TEST_F(Discovery, AHeaderThatOnlyInactiveCodeIncludesIsReadAlone) {
  write("a.cu", "#ifdef EXTRA\n#include \"extra.cuh\"\n#endif\n");
  write("extra.cuh", racy("extra"));
  EXPECT_THAT(report().flagged(), ElementsAre("extra"));
}

TEST_F(Discovery, LooksForAMissingHeaderInTheNearestPlace) {
  write("CMakeLists.txt", "");
  write("apps/one/src/a.cu", "#include <size.h>\n#include \"shared.h\"\n" + racy("NAME"));
  write("apps/one/config/size.h", "");
  write("apps/two/size.h", "#error the neighbour's\n");
  write("apps/two/shared.h", "#error the neighbour's\n");
  write("common/shared.h", "#define NAME found\n");
  const Report result = report({"apps/one/src/a.cu"});
  EXPECT_THAT(result.kernels(), ElementsAre("found"));
  EXPECT_THAT(result.problems(), IsEmpty());
}

TEST_F(Discovery, ReadsNvccsCommandsAndRunsNone) {
  write("src/a.cc", "#include <dep.h>\n#if __CUDA_ARCH__ == 900 && A + B + HOST == 6\n" +
                        racy("NAME") + "#endif\n");
  write("one dir/dep.h", "#define NAME listed\n" + racy("third_party"));
  write("build/includes.rsp", "\xEF\xBB\xBF-isystem=\"../one dir\"\r\n");
  write("build/compile_commands.json",
        "\xEF\xBB\xBF" +
            nlohmann::json::array(
                {{{"directory", path("build")},
                  {"file", "../src/a.cc"},
                  {"command",
                   "touch ran; ccache /bin/nvcc -forward-unknown-to-host-compiler -DA=1,B=2 "
                   "--options-file includes.rsp "
                   "-Xcompiler \"-Wall -DHOST=3\" -Xptxas -DA=9 "
                   "--generate-code=arch=compute_61,code=[sm_61] "
                   "-gencode arch=compute_90,code=sm_90 -x cu -c ../src/a.cc -o a.o"}}})
                .dump() +
            "\r\n");
  const Report result = report({"src"});
  EXPECT_THAT(result.kernels(), ElementsAre("listed"));
  EXPECT_THAT(result.problems(), IsEmpty());
  EXPECT_FALSE(fs::exists(path("build/ran")));
}

TEST_F(Discovery, AnalysesEachConfigurationOfAFile) {
  write("a.cu", "#ifdef ONE\n" + racy("one") + "#else\n" + racy("two") + "#endif\n");
  const auto entry = [&](const char* flag) {
    return nlohmann::json{
        {"directory", path()}, {"file", "a.cu"}, {"arguments", {"clang++", flag, "a.cu"}}};
  };
  write("other/compile_commands.json",
        nlohmann::json::array({entry("-DONE"), entry("-O2")}).dump());
  const Report result = report({"-p", "other", "."});
  EXPECT_THAT(result.kernels(), ElementsAre("one", "two"));
  EXPECT_THAT(result.problems(), IsEmpty());
}

TEST_F(Discovery, NamesTheFaultInABrokenDatabase) {
  write("a.cu", racy("a"));
  const auto with = [&](const std::string& text) {
    write("compile_commands.json", text);
    return lint({"."});
  };
  expectRefusal(with("[\n{\"file\" \"a.cu\"}]"), "compile_commands.json:2:");
  expectRefusal(with(R"([{"directory": ".", "file": "a.cu"}])"), "[0].command");
  expectRefusal(with(R"([{"directory": ".", "file": "a.cu", "command": ""}, 7])"), "[1].directory");
  expectRefusal(with(R"({"directory": ".", "file": "a.cu"})"), "must be an array");
  expectRefusal(with("[1e999]"), "cannot read");
  expectRefusal(with(std::string("\xFF\xFE[\0]\0", 6)), "UTF-16");
  expectRefusal(lint({"-p", "nowhere", "."}), "nowhere");
}

TEST_F(Discovery, ReadsADatabaseThatIsNotAllUtf8) {
  write("a.cu", racy("NAME"));
  write(
      "compile_commands.json",
      "[{\"directory\": \".\", \"file\": \"a.cu\", \"command\": \"nvcc  '-DNAME=  first'\"},"
      " {\"directory\": \"caf\xE9\", \"file\": \"b.cu\", \"command\": \"nvcc\"},"
      " {\"directory\": \".\", \"file\": \"a.cu\", \"arguments\": [\"nvcc\", \"-DNAME= last\"]}]");
  EXPECT_THAT(report().kernels(), UnorderedElementsAre("first", "last"));
}

std::string databaseOf(const std::string& directory,
                       const std::map<std::string, std::string>& commands) {
  nlohmann::json entries = nlohmann::json::array();
  for (const auto& [file, command] : commands)
    entries.push_back({{"directory", directory}, {"file", file}, {"command", command}});
  return entries.dump();
}

TEST_F(Discovery, FindsADatabaseBelowABuildFolder) {
  write("a.cu", "#include <name.h>\n" + racy("NAME"));
  write("right/name.h", "#define NAME GIVEN\n");
  write("include/name.h", "");
  for (const std::string folder : {"build/release", "out/build/x64", "build/temp.linux-x86_64"}) {
    write(folder + "/compile_commands.json",
          databaseOf(path(), {{"a.cu", "nvcc -Xcompiler /DGIVEN=found /I right a.cu"}}));
    EXPECT_THAT(report().kernels(), ElementsAre("found")) << folder;
    fs::remove(path(folder + "/compile_commands.json"));
  }
}

TEST_F(Discovery, ABrokenEntryFailsOnlyItsFile) {
  for (const std::string name : {"a", "b", "c", "unlisted"}) write(name + ".cu", racy(name));
  write("compile_commands.json",
        databaseOf(path(),
                   {{"a.cu", "nvcc"}, {"b.cu", "nvcc -optf gone.rsp"}, {"c.cu", "nvcc -arch=90"}}));
  const Report result = report();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.flagged(), ElementsAre("a", "unlisted"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("gone.rsp"), HasSubstr("no architecture")));
}

TEST_F(Discovery, RefusesAPipeForADatabase) {
  write("a.cu", racy("a"));
  ASSERT_EQ(mkfifo(path("compile_commands.json").c_str(), 0600), 0);
  expectRefusal(lint({"."}), "not a regular file");
}

TEST_F(Discovery, ReadsTheCxxFilesThatRunOnTheDevice) {
  write("wrapped.cpp", "#include \"k.h\"\nvoid go(int* p) { once<<<1, 1>>>(p); }\n");
  write("k.h", racy("once"));
  write("host.cpp", "int main() {}\n");
  write("kokkos.cpp", R"(#include <Kokkos_Core.hpp>
    void fill(Kokkos::View<int*> a) {
      Kokkos::parallel_for("fill", 64, KOKKOS_LAMBDA(int i) { a(0) += i; });
    })");
  write("compile_commands.json",
        databaseOf(path(), {{"wrapped.cpp", "/opt/bin/nvcc_wrapper -c wrapped.cpp"},
                            {"host.cpp", "nvcc -c host.cpp"}}));
  const Report result = report();
  EXPECT_THAT(result.files(), ElementsAre("kokkos.cpp", "wrapped.cpp"));
  EXPECT_THAT(result.flagged(), ElementsAre("lambda in fill"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("'Kokkos_Core.hpp' was not found")));
}

TEST_F(Discovery, ReadsKokkosThroughItsStandInThoughItsHeadersAreThere) {
  write("kokkos/Kokkos_Core.hpp", "#ifndef KOKKOS_CORE_HPP\n#error read\n#endif\n");
  write("kokkos/KokkosCore_config.h", "#define KOKKOS_VERSION 40301\n");
  write("src/fill.cpp", R"(#include <Kokkos_Core.hpp>
    static_assert(KOKKOS_VERSION == 40301);
    void fill(Kokkos::View<int*> a) {
      Kokkos::parallel_for("fill", 64, KOKKOS_LAMBDA(int i) { a(0) += i; });
    })");
  write("compile_commands.json",
        databaseOf(path(), {{"src/fill.cpp", "nvcc_wrapper -isystem kokkos -c src/fill.cpp"}}));
  const Report result = report();
  EXPECT_THAT(result.flagged(), ElementsAre("lambda in fill"));
  EXPECT_THAT(result.problems(), ElementsAre());
}

TEST_F(Discovery, AnExportNeverReplacesABuildsDatabase) {
  write("a.cu", racy("a"));
  const std::string database = R"([{"directory": ".", "file": "../a.cu", "command": "nvcc -DX"}])";
  write("build/compile_commands.json", database);
  expectRefusal(lint({"--export-compile-commands", "build", "."}), "belongs to a build");
  EXPECT_EQ(read("build/compile_commands.json"), database);
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(lint({"--export-compile-commands", "tidy", "."}).status, 0);
  EXPECT_THAT(read("tidy/compile_commands.json"), HasSubstr("\"-DX\""));
}

TEST_F(Discovery, TakesTheToolkitThatTheUserNames) {
  write("a.cu", racy("a"));
  expectRefusal(lint({"--cuda-path", ".", "a.cu"}), "nvidia-cuda-dev");
  for (const char* target : {"x86_64-linux", "sbsa-linux"}) {
    for (const char* header : {"cuda_runtime.h", "crt/host_config.h"})
      write("env/targets/" + std::string(target) + "/include/" + header, "");
  }
  EXPECT_EQ(run({"CUDA_HOME=env", CRL_BINARY, "--export-compile-commands", "tidy", "a.cu"}).status,
            0);
  EXPECT_THAT(read("tidy/compile_commands.json"), HasSubstr(path("env/targets")));
}

TEST_F(Discovery, ShardsKeepAHeadersKernelWithItsLaunches) {
  // Only the launch with one thread shows that this is safe.
  write("k.cuh", "static __global__ void once(int* p) { p[0] += threadIdx.x; }\n");
  write("launches.cu", "#include \"k.cuh\"\nvoid go(int* p) { once<<<1, 1>>>(p); }\n");
  write("includes.cu", "#include \"k.cuh\"\n");
  for (const char* name : {"a", "b", "c"}) write(name + std::string(".cu"), racy(name));
  Words flagged;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    const Report part = report({"--shard", shard, "."});
    EXPECT_THAT(part.files(), testing::Not(IsEmpty()));
    std::ranges::copy(part.flagged(), std::back_inserter(flagged));
  }
  EXPECT_THAT(flagged, UnorderedElementsAre("a", "b", "c"));
  EXPECT_THAT(report({"--shard", "9/9", "."}).files(), IsEmpty());
}

}  // namespace
}  // namespace crl::test
