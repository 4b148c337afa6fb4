#include "project/workers/cache.h"

#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "project/tree_test.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

class Caching : public TreeTest {
 protected:
  /// Three units that start with one header, which is therefore precompiled.
  void writeTree() const {
    write("second/name.h", "#define NAME first\n");
    write("common.cuh",
          "#pragma once\n#include <name.h>\n#include <absent.h>\n"
          "struct Cell { int n = 0; };\n"
          "template <class T> __global__ void NAME(T* p) { __shared__ Cell cell; cell.n += *p; }\n"
          "#ifdef EXTRA\n" +
              racy("extra") + "#endif\n");
    for (const char* name : {"a.cu", "b.cu", "c.cu"}) {
      write(name, "#include \"common.cuh\"\nvoid go(int* p) { NAME<<<1, 32>>>(p); }\n");
    }
  }
  Report lintTree(Words options = {}, const std::string& flag = "-O2") const {
    options.insert(options.end(), {"a.cu", "b.cu", "c.cu", "--", "-Ifirst", "-Isecond", flag});
    return report(options);
  }
  std::map<fs::path, fs::file_time_type> entries() const {
    std::map<fs::path, fs::file_time_type> times;
    for (const auto& entry : fs::directory_iterator(path("cache"))) {
      if (entry.path().filename().string().starts_with("llvmcache-"))
        times[entry.path()] = entry.last_write_time();
    }
    return times;
  }
  static WorkerResult result(const std::string& data, const std::vector<Dependency>& inputs = {}) {
    return *WorkerResult::unpack(
        llvm::MemoryBuffer::getMemBufferCopy(WorkerResult::pack(data, inputs)));
  }
};

TEST_F(Caching, AHostFunctionThatSetsAConstantIsNoticed) {
  const std::string program =
      "__constant__ int step = 1;\n"
      "__global__ void k(int* p) { p[threadIdx.x / step] += 1; }\n"
      "void run(int* p) { k<<<1, 64>>>(p); }\n";
  write("a.cu", program + "void set(int n) {}\n");
  EXPECT_THAT(report().flagged(), testing::IsEmpty());
  write("a.cu", program + "void set(int n) { cudaMemcpyToSymbol(step, &n, sizeof n); }\n");
  EXPECT_EQ(report().text, report({".", "--no-cache"}).text);
  EXPECT_THAT(report().flagged(), testing::ElementsAre("k"));
}

TEST_F(Caching, ReportsAreTheSameOffColdWarmAndDamaged) {
  writeTree();
  const Report off = lintTree({"--no-cache", "-j1"});
  ASSERT_THAT(off.flagged(), ElementsAre("first"));
  const Words cached = {"--cache-dir=cache", "-j3"};
  EXPECT_EQ(lintTree(cached).text, off.text);
  const auto cold = entries();
  EXPECT_EQ(cold.size(), 5) << "a layer, a prefix and three results";
  EXPECT_EQ(lintTree(cached).text, off.text);
  EXPECT_EQ(entries(), cold) << "nothing was made again";
  for (const auto& [entry, time] : cold) fs::resize_file(entry, fs::file_size(entry) / 2);
  EXPECT_EQ(lintTree(cached).text, off.text);
}

TEST_F(Caching, APrecompiledPrefixChangesNothing) {
  writeTree();
  const Words alone = {"a.cu", "--", "-Ifirst", "-Isecond"};
  const Report asText = report(alone);
  lintTree();
  write("a.cu", read("a.cu") + "\n");
  EXPECT_EQ(report(alone).text, asText.text);
}

TEST_F(Caching, AHeaderNamedAsTheToolkitsIsTheUsersOwnEitherWay) {
  write("inc/cuda.h", "#define NAME own\n");
  write("a.cu", "#include <cuda.h>\n" + racy("NAME"));
  for (const char* option : {"--no-cache", "-j1"}) {
    const Report result = report({option, "a.cu", "--", "-Iinc"});
    EXPECT_THAT(result.kernels(), ElementsAre("own"));
    EXPECT_THAT(result.problems(), IsEmpty());
  }
}

TEST_F(Caching, NoChangeGoesUnseen) {
  writeTree();
  EXPECT_THAT(lintTree().kernels(), ElementsAre("first"));

  const auto stamp = fs::last_write_time(path("second/name.h"));
  write("second/name.h", "#define NAME other\n");
  fs::last_write_time(path("second/name.h"), stamp);
  EXPECT_THAT(lintTree().kernels(), ElementsAre("other")) << "same size and time stamp";

  write("first/name.h", "#define NAME shadow\n");
  EXPECT_THAT(lintTree().kernels(), ElementsAre("shadow"));
  EXPECT_THAT(lintTree({}, "-DEXTRA").kernels(), ElementsAre("shadow", "extra"));

  write(".cuda-race-lint.yaml", "version: 1\nflags: [-DEXTRA]\n");
  EXPECT_THAT(lintTree().kernels(), ElementsAre("shadow", "extra"));
  write(".cuda-race-lint.yaml", "flags: [-DEXTRA]\nkernels: {shadow: {assume: absent > 0}}\n");
  EXPECT_THAT(lintTree().all("gaps", "rule"), testing::Contains("stated-fact"));
}

/// A kernel's result is made to say something else in the cache, so a report shows its reuse.
class Editing : public Caching {
 protected:
  static constexpr const char* kProgram = R"(#include "sizes.h"
struct Pair { int a; int b; };
__device__ int slot(int t) { return t; }
__global__ void other(int* flag) { flag[threadIdx.x] = 0; }
__global__ void watched(Pair* marker, int n) { marker[slot(threadIdx.x) % n].b = threadIdx.x; }
int count() { return 32; }
void go(Pair* p, int n) { watched<<<1, kThreads>>>(p, n); }
void unrelated(int* p) { other<<<1, 32>>>(p); }
int main() { Pair* p; cudaMalloc(&p, 256); go(p, count()); }
)";

  /// Returns whether the kernel was analysed again. The report must be that of a cold run.
  bool isRedoneAfter(const std::string& file, const std::string& from, const std::string& to) {
    write("sizes.h", "constexpr int kThreads = 32;\n");
    write("a.cu", kProgram);

    // Each edit has an entry of its own.
    const Words cached = {"--cache-dir=results", "a.cu", "--",
                          "-DEDIT=" + std::to_string(++edits_)};
    report(cached);
    for (const auto& entry : fs::directory_iterator(path("results"))) {
      const auto stored =
          WorkerResult::unpack(std::move(*llvm::MemoryBuffer::getFile(entry.path().string())));
      if (!stored || !stored->data().contains("marker[")) continue;
      std::string data = stored->data().str();
      for (std::size_t at; (at = data.find("marker[")) != std::string::npos;) data[at] = 'M';
      write(entry.path().string(), WorkerResult::pack(data, stored->dependencies()));
    }
    std::string text = read(file);
    write(file, text.replace(text.find(from), from.size(), to));
    std::string after = report(cached).text;
    const bool isRedone = after.find("Marker[") == std::string::npos;
    for (std::size_t at; (at = after.find("Marker[")) != std::string::npos;) after[at] = 'm';
    EXPECT_EQ(after, report({"--no-cache", "a.cu", "--", cached.back()}).text) << to;
    return isRedone;
  }

 private:
  int edits_ = 0;
};

TEST_F(Editing, KeepsTheKernelsThatItDoesNotTouch) {
  EXPECT_FALSE(isRedoneAfter("a.cu", "flag[threadIdx.x] = 0", "flag[0] += 1"));
  EXPECT_FALSE(isRedoneAfter("a.cu", "other<<<1, 32>>>", "other<<<2, 32>>>"));
  EXPECT_FALSE(isRedoneAfter("a.cu", "count()); }\n", "count()); }\n// New.\n" + racy("added")));
}

TEST_F(Editing, RedoesAKernelForAnythingThatItDependsOn) {
  EXPECT_TRUE(isRedoneAfter("a.cu", "return t;", "return t / 2;"));
  EXPECT_TRUE(isRedoneAfter("a.cu", "return 32;", "return 16;"));
  EXPECT_TRUE(isRedoneAfter("a.cu", "int a; int b;", "int a : 4; int b : 4;"));
  EXPECT_TRUE(isRedoneAfter("sizes.h", "32", "64"));
  EXPECT_TRUE(isRedoneAfter("a.cu", "struct Pair", "\nstruct Pair"));
  EXPECT_TRUE(isRedoneAfter("a.cu", "other<<<1, 32>>>(p);", "go((Pair*)p, 2);"));
  EXPECT_TRUE(isRedoneAfter("a.cu", "other<<<1, 32>>>(p);", "missing(p);"));
}

TEST_F(Caching, AHeaderThatOnlyThePreprocessorCanNameIsWatchedToo) {
  write("a.cu", "#if __has_include(\"tuning.h\")\n" + racy("tuned") + "#endif\n");
  EXPECT_THAT(report().kernels(), IsEmpty());
  write("tuning.h", "");
  EXPECT_THAT(report().kernels(), ElementsAre("tuned"));
}

TEST_F(Caching, TwoRunsAtOnceAgree) {
  writeTree();
  run({"sh", "-c",
       R"(for n in 1 2; do "$0" --cache-dir=cache --format=json . >$n.json & done; wait)",
       CRL_BINARY});
  EXPECT_EQ(read("1.json"), read("2.json"));
  EXPECT_EQ(read("1.json"), report({"--cache-dir=cache", "."}).text);
}

TEST_F(Caching, AFolderThatCannotBeWrittenCostsOnlyTime) {
  write("a.cu", racy("a"));
  EXPECT_THAT(report({"--cache-dir=a.cu/cache", "."}).flagged(), ElementsAre("a"));
}

TEST_F(Caching, AFullDiskLeavesNoEntry) {
  Cache cache(path("cache"), "build");
  const auto storeWithLittleRoom = [&] {
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    cache.store("small", result(""));  // LLVM sets its signal handlers on the first write.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    cache.store("large", result(std::string(1000, 'x')));
    _exit(0);
  };
  EXPECT_EXIT(storeWithLittleRoom(), testing::ExitedWithCode(0), "");
  EXPECT_TRUE(cache.hasEntry("small"));
  EXPECT_EQ(entries().size(), 1);
}

TEST_F(Caching, AnotherBuildOfTheToolSharesNothing) {
  write("a.cu", racy("a"));
  fs::create_directory(path("bin"));
  fs::create_directory_symlink(CRL_BUILD_DIR "/share", path("share"));
  fs::copy_file(CRL_BINARY, path("bin/lint"));
  run({"bin/lint", "--cache-dir=cache", "a.cu"});
  const std::size_t before = entries().size();
  write("bin/lint", read("bin/lint") + "new");
  EXPECT_EQ(run({"bin/lint", "--cache-dir=cache", "a.cu"}).status, 1);
  EXPECT_EQ(entries().size(), 2 * before);
}

TEST_F(Caching, ASettledFileIsKnownByAStampThatNoEditKeeps) {
  write("a.h", "old");
  const auto modified = fs::last_write_time(path("a.h"));
  const auto settled = [&] {
    while (inspect(path("a.h")).stamp == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return inspect(path("a.h"));
  };
  const Dependency before = settled();
  EXPECT_TRUE(DependencyChecker().holds(before));
  write("a.h", "new");
  fs::last_write_time(path("a.h"), modified);
  settled();
  EXPECT_FALSE(DependencyChecker().holds(before));
}

TEST_F(Caching, StaysWithinItsCapacityAndDeletesOnlyItsOwnFiles) {
  write("cache/mine.txt", std::string(5000, 'x'));
  Cache cache(path("cache"), "build", 3500);
  for (const char* recipe : {"a", "b", "c", "d", "e"})
    cache.store(recipe, result(std::string(1000, 'x')));
  cache.prune();
  EXPECT_EQ(entries().size(), 3);
  EXPECT_TRUE(fs::exists(path("cache/mine.txt")));
}

}  // namespace
}  // namespace crl::test
