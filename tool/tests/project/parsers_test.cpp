#include <gmock/gmock.h>

#include <random>

#include "project/scanning/respelling.h"
#include "project/scanning/source_scan.h"
#include "project/setup/compile_flags.h"
#include "project/workers/archive.h"
#include "project/workers/unit_outcome.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

CompileFlags flagsOf(const std::string& command, FlagStyle style = FlagStyle::Nvcc) {
  CompileFlags flags;
  EXPECT_EQ(llvm::toString(parseFlags({"/b", splitCommand(command)}, style, flags)), "");
  return flags;
}

/// Strings of the given pieces, the same on every run.
void forRandomTexts(const Words& pieces, const std::function<void(const std::string&)>& check) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (unsigned count = random() % 24; count > 0; --count)
      text += pieces[random() % pieces.size()];
    check(text);
  }
}

TEST(Flags, TakeEachSpellingOfAValue) {
  EXPECT_THAT(flagsOf(R"(-Ia -I b -I=c -I"d e" --include-path /f,g)").includeDirs,
              ElementsAre("/b/a", "/b/b", "/b/c", "/b/d e", "/f", "/b/g"));
  EXPECT_THAT(
      flagsOf("-arch sm_70 -gencode=arch=compute_90a,code=sm_90a --offload-arch=sm_75 -arch=native")
          .architectures,
      ElementsAre(Architecture{70}, Architecture{90, Architecture::Features::Specific},
                  Architecture{75}));
  EXPECT_EQ(flagsOf("--std c++14 -std=c++20").standard, "c++20");
}

TEST(Flags, OnlyNvccSplitsAtCommas) {
  EXPECT_THAT(flagsOf(R"(-DA,B=2 -DC=x\\,y -UD)").macros,
              ElementsAre("-DA", "-DB=2", "-DC=x,y", "-UD"));
  EXPECT_THAT(flagsOf("-DF=f(a,b)", FlagStyle::Clang).macros, ElementsAre("-DF=f(a,b)"));
}

TEST(Flags, DropWhatWouldLoadOrRunCode) {
  EXPECT_EQ(flagsOf("-ccbin cc -fplugin=a.so -Xclang -load -Xclang a.so -Xlinker -Ia -run"),
            CompileFlags());
}

TEST(Flags, AResponseFileThatNamesItselfIsAnError) {
  const Sandbox sandbox;
  sandbox.write("loop.rsp", "@loop.rsp @loop.rsp");
  CompileFlags flags;
  EXPECT_THAT(llvm::toString(parseFlags({sandbox.path(), {"@loop.rsp"}}, FlagStyle::Nvcc, flags)),
              HasSubstr("includes itself"));
}

TEST(Flags, RandomCommandsYieldOnlyWellFormedFlags) {
  const Words pieces = {
      "-D", "-U", "-I",       "-isystem", "-Xcompiler", "-gencode", "arch=", "sm_", "-optf",
      "@",  "-x", "-include", " ",        " ",          " ",        "=",     ",",   "\\",
      "\"", "'",  "a",        "..",       "/",          "\xE9",     "\n"};
  forRandomTexts(pieces, [](const std::string& command) {
    CompileFlags flags;
    llvm::consumeError(parseFlags({"/none", splitCommand(command)}, FlagStyle::Nvcc, flags));
    for (const std::string& macro : flags.macros) ASSERT_GT(macro.size(), 2) << command;
    for (const std::string& directory : flags.includeDirs)
      ASSERT_TRUE(directory.starts_with("/")) << command;
  });
}

TEST(Scan, NamesTheKernelsThatAreDefined) {
  Words names;
  const SourceFacts facts = scanSource(R"(
      __global__ void declared(int);  // __global__ void comment() {}
      #define KERNEL __global__
      template <int N> __global__ void __launch_bounds__(N, 2) bounded(int a = f(1)) {}
      template <> __global__ void special<Pair<int, 2>>(int) {}
      int end;)");
  for (const KernelSite& kernel : facts.kernels) names.push_back(kernel.name);
  EXPECT_THAT(names, ElementsAre("bounded", "special"));
  EXPECT_THAT(facts.kernelMacros, ElementsAre("KERNEL"));
}

TEST(Scan, CountsTheIncludesBeforeAllElse) {
  EXPECT_EQ(scanSource("#pragma once\n#include <a>\n#define X\n#include <b>\n").leadingIncludes, 1);
  EXPECT_EQ(scanSource("#include <a>\n#include \"b\"\nint x;\n#include <c>\n").leadingIncludes, 2);
  EXPECT_EQ(scanSource("#ifndef G\n#define G\n#include <a>\n#endif\n").leadingIncludes, 1);
  EXPECT_FALSE(scanSource("#ifndef G\n#define G\n#endif\nint x;\n").hasGuard);
}

TEST(Respelling, MendsLaunchesAndAsmAndNothingElse) {
  EXPECT_EQ(respellForClang("k<< <n >> 1, 2>> >(x);").text, "k<<< n >> 1, 2>>> (x);");
  EXPECT_EQ(respellForClang(R"(asm("mov %0, %smid, %%tid, %r1" : "=r"(a) "r"(b));)").text,
            R"(asm("mov %0, %%smid, %%tid, %r1" : "=r"(a),"r"(b));)");
  for (const char* text :
       {"operator<< <T>(A<B<C<T>> >(x));", "f(\"<< <\"); // >> >(", "asm(\"mov %smid\");"}) {
    EXPECT_EQ(respellForClang(text).text, text);
  }
}

TEST(Respelling, RandomTextKeepsItsLines) {
  const Words pieces = {"<",        "<<",          ">",   ">>",          "(",
                        ")",        "{",           ";",   ":",           " ",
                        "\n",       "\\\n",        "asm", "\"%ab\"",     "\"",
                        "/*",       "__global__ ", "k ",  "\n#include ", "\n#ifndef k\n#define k",
                        "\n#endif", "\n#",         "\xE9"};
  forRandomTexts(pieces, [](const std::string& text) {
    ASSERT_EQ(std::ranges::count(respellForClang(text).text, '\n'), std::ranges::count(text, '\n'))
        << text;
    const SourceFacts facts = scanSource(text);
    ASSERT_LE(facts.leadingIncludes, facts.includes.size()) << text;
    for (const KernelSite& kernel : facts.kernels)
      ASSERT_TRUE(kernel.begin <= kernel.nameAt && kernel.nameAt <= kernel.end &&
                  kernel.end < text.size())
          << text;
  });
}

TEST(Archive, ReadsBackWhatItWroteAndNoPartOfIt) {
  UnitOutcome outcome = failedOutcome("/a.cu", "why");
  Finding& finding = outcome.kernels.emplace_back().findings.emplace_back();
  finding.other = Location{"/b.cu", 1, 2, 3, 4};
  finding.witness.gridDim = {5, 6, 7};
  const std::string bytes = archive::bytesOf(outcome);

  UnitOutcome copy;
  llvm::StringRef rest = bytes;
  ASSERT_TRUE(archive::read(rest, copy));
  EXPECT_EQ(copy.file.problems, outcome.file.problems);
  EXPECT_EQ(copy.kernels.at(0).findings.at(0).other, finding.other);
  EXPECT_EQ(copy.kernels.at(0).findings.at(0).witness.gridDim, finding.witness.gridDim);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    rest = llvm::StringRef(bytes).take_front(size);
    UnitOutcome part;
    EXPECT_FALSE(archive::read(rest, part));
  }
}

}  // namespace
}  // namespace crl::test
