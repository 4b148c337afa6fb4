#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Lines = std::set<std::string>;

const std::string kClangTidy = CRL_LLVM_TOOLS "/clang-tidy";
const fs::path kHere = CRL_SOURCE_DIR "/tool/tests/end_to_end";

/// Runs the real clang-tidy on a database that the linter exports.
class Plugin : public testing::Test, protected Sandbox {
 protected:
  void exportDatabase() {
    const RunResult result = lint({"--export-compile-commands=tidy", "."});
    ASSERT_EQ(result.status, 0) << result.err;
  }

  RunResult tidy(const Words& arguments, const std::string& options = "") {
    write(".clang-tidy", "Checks: '-*,cuda-race-*'\nCheckOptions: {" + options + "}\n");
    Words command = {kClangTidy, "--load", CRL_PLUGIN, "-p", "tidy", "--quiet"};
    llvm::append_range(command, arguments);
    return run(command);
  }

  Lines warningsIn(const RunResult& result) {
    Lines lines;
    for (llvm::StringRef line : llvm::split(result.out, '\n')) {
      line.consume_front(path().string() + "/");
      if (line.contains(": warning: ") || line.contains(": error: ")) lines.insert(line.str());
    }
    return lines;
  }

  /// The command line's findings, as clang-tidy would print them.
  Lines findings() {
    Lines lines;
    const json report = lint({"--format=json", "."}).json();
    for (const json& f : report.at("findings")) {
      lines.insert(f.at("file").get<std::string>() + ":" + f.at("line").dump() + ":" +
                   f.at("column").dump() + ": warning: " + f.at("message").get<std::string>() +
                   " [cuda-race-" + f.at("rule").get<std::string>() + "]");
    }
    return lines;
  }
};

TEST_F(Plugin, ListsACheckForEachRule) {
  const std::string checks = tidy({"--list-checks"}).out;
  for (const auto& page : fs::directory_iterator(CRL_SOURCE_DIR "/rules")) {
    if (page.path().extension() != ".md") continue;
    EXPECT_THAT(checks, HasSubstr("cuda-race-" + page.path().stem().string() + "\n"));
  }
  EXPECT_EQ(tidy({"--verify-config"}, "IncludeNotes: true").status, 0);
}

TEST_F(Plugin, AProjectMayNameAHeaderCudaH) {
  write("src/cuda.h", "#pragma once\n#include <cuda_fp16.h>\nconstexpr int kSlot = 0;\n");
  write("a.cu", "#include \"cuda.h\"\n__global__ void add(int* p) { p[kSlot] += threadIdx.x; }\n");
  ASSERT_EQ(lint({"--export-compile-commands=tidy", "a.cu", "--", "-Isrc"}).status, 0);
  EXPECT_THAT(warningsIn(tidy({"a.cu"})),
              testing::ElementsAre(HasSubstr("[cuda-race-needs-atomic]")));
}

TEST_F(Plugin, AWrapperOfAMissingHeaderAddsNoIncludePath) {
  write("vendors/other_gpu.h", "#include <other_gpu.h>\n");
  write("a.cu",
        "#ifdef OTHER\n#include \"vendors/other_gpu.h\"\n#endif\n__global__ void idle() {}\n");
  exportDatabase();
  EXPECT_THAT(read("tidy/compile_commands.json"), testing::Not(HasSubstr("vendors")));
}

TEST_F(Plugin, FindsWhatTheCommandLineFinds) {
  Words files;
  for (const char* folder : {"classic", "idioms", "reports", "rules"}) {
    for (const auto& entry :
         fs::directory_iterator(fs::path(CRL_SOURCE_DIR "/test-inputs") / folder)) {
      if (entry.path().string().ends_with(".fixed.cu")) continue;
      write(files.emplace_back(entry.path().filename()), readFile(entry.path()));
    }
  }
  exportDatabase();
  const Lines expected = findings();
  EXPECT_GE(expected.size(), files.size());
  EXPECT_EQ(warningsIn(tidy(files, "IncludeNotes: true")), expected);
}

TEST_F(Plugin, TakesTheCensusToo) {
  const Words files = {"thrust-for-each.cu", "launch-in-a-thread.cu"};
  for (const std::string& file : files)
    write(file, readFile(fs::path(CRL_SOURCE_DIR "/test-inputs/census") / file));
  exportDatabase();
  EXPECT_THAT(warningsIn(tidy(files, "IncludeNotes: true")),
              testing::ElementsAre(HasSubstr("[cuda-race-needs-atomic]"),
                                   HasSubstr("two threads update '*total'")));
}

TEST_F(Plugin, FindsRacesBetweenStreams) {
  write("a.cu", readFile(fs::path(CRL_SOURCE_DIR "/test-inputs/streams/no-event.racy.cu")));
  exportDatabase();
  EXPECT_THAT(warningsIn(tidy({"a.cu"}, "IncludeNotes: true")),
              testing::ElementsAre(HasSubstr("[cuda-race-stream-race]")));
}

TEST_F(Plugin, AgreesOnSuppressionComments) {
  const std::string source = readFile(kHere / "suppressed.cu");
  write("a.cu", source);
  exportDatabase();
  EXPECT_THAT(findings(), SizeIs(llvm::StringRef(source).count("reported\n")));
  EXPECT_EQ(warningsIn(tidy({"a.cu"})), findings());

  std::string unclosed = source;
  write("a.cu", unclosed.erase(unclosed.rfind("END"), 3));
  const RunResult unmatched = lint({"a.cu"});
  EXPECT_EQ(unmatched.status, 2);
  EXPECT_THAT(unmatched.err, HasSubstr("a.cu:12:6: unmatched"));
  EXPECT_THAT(tidy({"a.cu"}).out, HasSubstr("a.cu:12:6: error: unmatched"));
}

TEST_F(Plugin, TakesOptions) {
  write("note.cu", kSameValue);
  write("tally.cu", kRacesBetweenBlocks);
  exportDatabase();
  EXPECT_THAT(warningsIn(tidy({"note.cu"})), IsEmpty());
  EXPECT_THAT(warningsIn(tidy({"note.cu"}, "cuda-race-benign-same-value.IncludeNotes: true")),
              SizeIs(1));
  EXPECT_THAT(warningsIn(tidy({"tally.cu"}, "GridDim: 1")), IsEmpty());
  EXPECT_EQ(tidy({"tally.cu"}, "GridDim: 2").status, 0);
  EXPECT_EQ(tidy({"tally.cu", "--warnings-as-errors=*"}, "GridDim: 2").status, 1);
  EXPECT_THAT(tidy({"tally.cu"}, "GridDim: many").out, HasSubstr("GridDim: expected X[,Y[,Z]]"));
  write(".cuda-race-lint.yaml", "kernels: {tally: {grid-dim: 1}}");
  EXPECT_THAT(warningsIn(tidy({"tally.cu"})), IsEmpty());
}

TEST_F(Plugin, AppliesAndExportsFixes) {
  write("a.cu", readFile(kHere / "fixes/certain.cu"));
  exportDatabase();
  tidy({"--fix", "--export-fixes=fixes.yaml", "a.cu"});
  EXPECT_EQ(read("a.cu"), readFile(kHere / "fixes/certain.fixed.cu"));
  EXPECT_THAT(read("fixes.yaml"), HasSubstr("atomicAdd(&launches, 1)"));
}

TEST_F(Plugin, AppliesADoubtfulFixOnlyAsANote) {
  const std::string source = "__global__ void k(float* y, float v) { y[blockIdx.x] += v; }\n";
  write("a.cu", source);
  exportDatabase();
  tidy({"--fix", "a.cu"}, "BlockDim: 64");
  EXPECT_EQ(read("a.cu"), source);
  tidy({"--fix-notes", "a.cu"}, "BlockDim: 64");
  EXPECT_THAT(read("a.cu"), HasSubstr("atomicAdd(&y[blockIdx.x], v)"));
}

TEST_F(Plugin, FixesAFileAsWindowsSavedIt) {
  const auto saved = [](const std::string& store) {
    return "\xEF\xBB\xBF__global__ void k(int* p) { " + store + "; }\r\n// caf\xE9";
  };
  write("é a.CU", saved("p[0] += threadIdx.x"));
  exportDatabase();
  tidy({"--fix", "é a.CU"});
  EXPECT_EQ(read("é a.CU"), saved("atomicAdd(&p[0], threadIdx.x)"));
}

TEST_F(Plugin, RunsOverACMakeProjectForNvcc) {
  if (run({"nvcc", "--version"}).status != 0) GTEST_SKIP() << "nvcc is not on PATH";
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(example CUDA)
add_library(example src/a.cu)
target_include_directories(example PRIVATE "my include")
target_compile_definitions(example PRIVATE ENABLED)
target_compile_options(example PRIVATE --extended-lambda -lineinfo -Xcompiler=-fPIC)
)");
  write("my include/count.cuh", "#ifdef ENABLED\n" + kLostUpdate + "#endif\n");
  write("src/a.cu", "#include <count.cuh>\nint larger(int a, int b) { return max(a, b); }\n");
  const RunResult cmake = run({"cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                               "-DCMAKE_CUDA_ARCHITECTURES=80;90"});
  ASSERT_EQ(cmake.status, 0) << cmake.err;
  ASSERT_EQ(lint({"-p", "build", "--export-compile-commands", "tidy"}).status, 0);
  const RunResult result =
      run({CRL_LLVM_TOOLS "/run-clang-tidy", "-clang-tidy-binary", kClangTidy, "-load", CRL_PLUGIN,
           "-p", "tidy", "-checks=-*,cuda-race-*", "-quiet"});
  EXPECT_THAT(findings(), SizeIs(1));
  EXPECT_EQ(warningsIn(result), findings()) << result.err;
}

}  // namespace
}  // namespace crl::test
