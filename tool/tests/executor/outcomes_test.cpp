#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// The report on a kernel of 64 threads that the prover gives up on, since it calls a recursive
/// function.
json reportOn(const std::string& body) {
  const Sandbox sandbox;
  sandbox.write("k.cu", R"(
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
__device__ void elsewhere();
__global__ void k(int* out, const int* in, int n, int pitch) {
  const int t = threadIdx.x + depth(2) - 2;
)" + body + R"(
}
void run(int* out, const int* in, int n, int pitch) { k<<<2, 64>>>(out, in, n, pitch); }
)");
  return sandbox.lint({"k.cu", "--format=json"}).json();
}

json kernelWith(const std::string& body) { return reportOn(body).at("kernels").at(0); }

std::string reasonToLeave(const std::string& body) {
  const json store = kernelWith(body).at("stores").back();
  EXPECT_EQ(store.at("class"), "undecided");
  return store.value("reason", "");
}

TEST(Executor, ListsTheLaunchesBehindATestedStore) {
  const json kernel = kernelWith("if (in[t] > 1) out[blockIdx.x * 64 + t] = n;");
  EXPECT_EQ(kernel.at("status"), "analysed");
  EXPECT_EQ(kernel.at("stores").at(0).at("class"), "tested");
  for (const char* contents : {"random", "equal", "sorted"})
    EXPECT_THAT(kernel.at("runs").dump(), HasSubstr(std::string("on ") + contents + " contents"));
}

TEST(Executor, SteersTowardsAStore) {
  EXPECT_EQ(kernelWith("if (n == 4711) out[t] += 1;").at("stores").at(0).at("class"),
            "needs-atomic");
}

TEST(Executor, LeavesAStoreThatNoRunReaches) {
  EXPECT_THAT(reasonToLeave("if (n * n == 12345) out[0] = t;"), HasSubstr("no run"));
}

TEST(Executor, NamesWhatItDoesNotKnow) {
  EXPECT_THAT(reasonToLeave("elsewhere(); out[blockIdx.x * 64 + t] = 1;"),
              HasSubstr("'elsewhere'"));
  EXPECT_THAT(reasonToLeave("asm volatile(\"frobnicate.all;\"); out[blockIdx.x * 64 + t] = 1;"),
              HasSubstr("'frobnicate.all'"));
}

TEST(Executor, EndsRunsThatWouldNot) {
  const std::string store = "out[blockIdx.x * 64 + t] = 1;";
  EXPECT_THAT(reasonToLeave("for (unsigned i = 0; i != ~0U; ++i) {}" + store),
              HasSubstr("longer than"));
  EXPECT_THAT(reasonToLeave("while (atomicAdd(out - 1, 0) == 0) {}" + store),
              HasSubstr("waits for memory"));
  EXPECT_THAT(reasonToLeave("*(int*)(long)t = 1;" + store), HasSubstr("leads nowhere"));
  EXPECT_THAT(reasonToLeave("memset(out, 0, 1L << 40);" + store), HasSubstr("too much"));
}

TEST(Executor, ClearsAFlagThatSkipsABarrier) {
  const json kernel = kernelWith(
      "__shared__ int s[64]; s[t] = t; if (n) __syncthreads(); out[blockIdx.x * 64 + t] = s[63 - "
      "t];");
  EXPECT_EQ(kernel.at("stores").at(0).at("class"), "missing-sync");
}

std::string classOfFirstStore(const std::string& body) {
  return kernelWith(body).at("stores").at(0).at("class");
}

TEST(Executor, LetsNoBarrierOrderAReadOnlyLoad) {
  const auto exchange = [](const std::string& read) {
    return classOfFirstStore("int* row = out + blockIdx.x * 128; row[t] = t; __syncthreads();" +
                             ("row[64 + t] = " + read) + ";");
  };
  EXPECT_EQ(exchange("row[63 - t]"), "tested");
  EXPECT_EQ(exchange("__ldg(row + t)"), "tested");
  EXPECT_EQ(exchange("__ldg(row + 63 - t)"), "missing-sync");
}

TEST(Executor, AsksForNoBarrierBeforeAReadOnlyLoad) {
  const json report = reportOn(
      "int* row = out + blockIdx.x * 128; row[t] = t; __syncthreads();"
      "row[64 + t] = __ldg(row + 63 - t);");
  EXPECT_THAT(report.at("findings").dump(), HasSubstr("use a plain load"));
}

TEST(Executor, FindsARaceOnTheWayToWhatItDoesNotKnow) {
  EXPECT_EQ(classOfFirstStore("out[t % 8] += t; elsewhere();"), "needs-atomic");
}

TEST(Executor, ClearsAFlagThatChoosesAnAddress) {
  EXPECT_EQ(classOfFirstStore("int i = t; if (n) i += blockIdx.x * 64; out[i] += 1;"),
            "needs-atomic");
}

TEST(Executor, TakesNoOverrunOfAnInventedSubscriptForARace) {
  const std::string arrays = "__shared__ struct { int a[4], b[64]; } s;";
  const std::string read = "out[blockIdx.x * 64 + t] = s.b[t];";
  EXPECT_EQ(classOfFirstStore(arrays + "if (t == 0) s.a[in[0]] = 1;" + read), "undecided");
  EXPECT_EQ(classOfFirstStore(arrays + "if (t == 0) s.b[in[0]] = 1;" + read), "missing-sync");
}

TEST(Executor, TakesNoShiftOfAllBitsForARace) {
  EXPECT_THAT(reasonToLeave("out[(blockIdx.x * 64 + t) << n] = t;"), HasSubstr("out of range"));
}

TEST(Executor, DoubtsTwoLayoutsOfOneBuffer) {
  EXPECT_THAT(reasonToLeave("const int y = blockIdx.x + 1; if (t < n) out[y * n + t] = "
                            "out[y * pitch + t];"),
              HasSubstr("another stride"));
}

TEST(Executor, KeepsALoadedIndexInItsRow) {
  const std::string store = "out[(blockIdx.x * 64 + t) * 8 + in[t]] = t;";
  EXPECT_THAT(reasonToLeave(store), HasSubstr("some contents"));
}

TEST(Executor, TakesNoOverlapOfRowsForARace) {
  const std::string rows = "for (int i = t; i < in[0]; i += 64) out[blockIdx.x * n + i] = t;";
  EXPECT_EQ(kernelWith(rows).at("stores").at(0).at("class"), "tested");
}

TEST(Executor, StopsTranslatingAHugeValue) {
  const Sandbox sandbox;
  sandbox.write("k.cu", R"(struct Table { float at[3000]; };
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
__device__ Table make(int n) { Table table; table.at[1] = n; return table; }
__global__ void k(float* out) { out[threadIdx.x + depth(2)] = make(threadIdx.x).at[1]; })");
  EXPECT_THAT(sandbox.lint({"k.cu", "--all-stores"}).out, HasSubstr("code of this length"));
}

/// The classes of the stores in a unit with one kernel, in the order of their lines.
Words classesIn(const std::string& source) {
  const Sandbox sandbox;
  sandbox.write("k.cu", source);
  const json report = sandbox.lint({"k.cu", "--format=json"}).json();
  Words classes;
  for (const json& store : report.at("kernels").at(0).at("stores"))
    classes.push_back(store.at("class"));
  return classes;
}

TEST(Executor, TriesEachClassOfAnObjectThatItDidNotMake) {
  const auto sinks = [](const std::vector<std::string>& indices) {
    std::string source = "struct Sink { __device__ virtual void put(int* out) = 0; };\n";
    for (const auto [number, index] : llvm::enumerate(indices))
      source += "struct S" + std::to_string(number) +
                " : Sink { __device__ void put(int* out) override { out[" + index +
                "] += 1; } };\n";
    return classesIn(source + "__global__ void k(Sink** sink, int* out) { (*sink)->put(out); }");
  };
  EXPECT_THAT(sinks({"threadIdx.x", "2 * threadIdx.x"}), ElementsAre("tested", "tested", "tested"));
  // The program may never give this kernel an object of the second class.
  EXPECT_THAT(sinks({"threadIdx.x", "threadIdx.x / 2"}),
              ElementsAre("tested", "undecided", "undecided"));
  EXPECT_THAT(sinks({"threadIdx.x / 2"}), ElementsAre("needs-atomic", "undecided"));
  EXPECT_THAT(sinks({}), ElementsAre("undecided"));
}

TEST(Executor, TriesEachFunctionThatAPointerOfTheHostMayLeadTo) {
  const std::string kernel = "__global__ void k(void (*put)(int*), int* out) { put(out); }";
  const auto with = [&](const std::string& index) {
    return classesIn("__device__ void add(int* out) { out[" + index +
                     "] += 1; }\n__device__ void (*table[])(int*) = {add};\n" + kernel);
  };
  EXPECT_THAT(with("threadIdx.x"), ElementsAre("tested", "tested"));
  EXPECT_THAT(with("threadIdx.x / 2"), ElementsAre("undecided", "undecided"));
  EXPECT_THAT(classesIn(kernel), ElementsAre("undecided"));
}

}  // namespace
}  // namespace crl::test
