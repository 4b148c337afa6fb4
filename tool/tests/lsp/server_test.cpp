#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "client.h"
#include "files/source_text.h"
#include "lsp/positions.h"
#include "support/samples.h"

namespace crl::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kHistogram = R"(__global__ void count(int* bins, const int* keys) {
  bins[keys[blockIdx.x * 64 + threadIdx.x]] += 1;
}
void run(int* bins, int* keys) { count<<<4, 64>>>(bins, keys); }
)";

/// One line of code, which expands to nothing in 2^`levels` steps, after `levels` + 1 of macros.
std::string delay(int levels) {
  std::string text = "#define M0\n";
  for (int level = 1; level <= levels; ++level) {
    const std::string half = " M" + std::to_string(level - 1);
    text += "#define M" + std::to_string(level) + half + half + "\n";
  }
  return text + "M" + std::to_string(levels) + "\n";
}

class Server : public testing::Test, protected Sandbox {
 protected:
  static Json titled(const Json& actions, const std::string& part) {
    for (const Json& action : actions) {
      if (action["title"].get<std::string>().find(part) != std::string::npos) return action;
    }
    throw std::runtime_error("no '" + part + "' in " + actions.dump());
  }

  static std::string applied(const Json& action, std::string text) {
    const SourceText before(text);
    const auto offset = [&](const Json& at) {
      return offsetOf({at["line"], at["character"]}, before);
    };
    std::map<std::size_t, Json, std::greater<>> edits;
    for (const Json& edit : action["edit"]["changes"].front())
      edits[offset(edit["range"]["start"])] = edit;
    for (const auto& [begin, edit] : edits)
      text.replace(begin, offset(edit["range"]["end"]) - begin, edit["newText"].get<std::string>());
    return text;
  }

  /// Waits until the process has a child.
  static pid_t childOf(pid_t process) {
    const std::string id = std::to_string(process);
    pid_t child = 0;
    while (!(std::ifstream("/proc/" + id + "/task/" + id + "/children") >> child))
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return child;
  }
};

TEST_F(Server, ChecksTheBufferAndLeavesTheFileAndItsCachedResultAlone) {
  write("a.cu", kRaceFree);
  Client client(*this);
  client.open("a.cu", kLostUpdate);
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("1:2 needs-atomic"));
  EXPECT_EQ(lint({"a.cu"}).status, 0);
  client.change("a.cu", "\n" + kLastWriterWins);
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("2:2 word-width-safe"));
  client.close("a.cu");
  EXPECT_THAT(client.summary("a.cu"), IsEmpty());
}

TEST_F(Server, ChecksAFileThatWasNeverSaved) {
  Client client(*this);
  client.open("néw file#1.cu", kLostUpdate);
  EXPECT_THAT(client.summary("néw file#1.cu"), ElementsAre("1:2 needs-atomic"));
}

TEST_F(Server, GivesTheFindingsOfTheCommandLineWithTheirLinks) {
  const std::string text = R"(__global__ void shift(int* a) {
#ifdef SHIFT
  a[threadIdx.x] =
      a[threadIdx.x + 1];
#endif
}
void runShift(int* p) { shift<<<1, 64>>>(p); }
)";
  write("a.cu", kLostUpdate);
  write(".cuda-race-lint.yaml", "flags: [-DSHIFT]\n");
  ASSERT_EQ(lint({"--write-baseline", "known.json", "a.cu"}).status, 0);
  write(".cuda-race-lint.yaml",
        "flags: [-DSHIFT]\nbaseline: known.json\nrules: {missing-sync: warning}\n");
  write("a.cu", text + kLostUpdate);
  Client client(*this);
  client.open("a.cu", text + kLostUpdate);
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("2:2 missing-sync"));

  const Json diagnostic = client.diagnostics("a.cu")[0];
  EXPECT_EQ(diagnostic["message"],
            lint({"--format=json", "a.cu"}).json()["findings"][0]["message"]);
  EXPECT_EQ(diagnostic["severity"], 2);
  std::vector<int> lines;
  for (const Json& note : diagnostic["relatedInformation"])
    lines.push_back(note["location"]["range"]["start"]["line"]);
  EXPECT_THAT(lines, AllOf(Contains(3), Contains(6)));
  EXPECT_THAT(diagnostic["codeDescription"]["href"].get<std::string>(),
              EndsWith("/rules/missing-sync.md"));

  write(".cuda-race-lint.yaml", "flags: [-DSHIFT]\n");
  client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array()}});
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("2:2 missing-sync", "8:2 needs-atomic"));
}

TEST_F(Server, ChecksAHeaderThroughItsIncluders) {
  const std::string header = "__global__ void tally(Count* out) {\n  out[threadIdx.x] += 1;\n}\n";
  const auto source = [](const std::string& blocks) {
    return "using Count = int;\n#include \"k.cuh\"\nvoid run(int* p) { tally<<<" + blocks +
           ", 64>>>(p); }\n";
  };
  write("k.cuh", header);
  write("a.cu", source("1"));
  Client client(*this);
  client.open("k.cuh", header);
  EXPECT_THAT(client.summary("k.cuh"), IsEmpty());
  client.open("a.cu", source("2"));
  EXPECT_THAT(client.summary("k.cuh"), ElementsAre("1:2 needs-atomic"));
  client.change("k.cuh", "\n" + header);
  EXPECT_THAT(client.summary("k.cuh"), ElementsAre("2:2 needs-atomic"));
  client.close("k.cuh");
  EXPECT_THAT(client.summary("k.cuh"), ElementsAre("1:2 needs-atomic"));
  client.close("a.cu");
  EXPECT_THAT(client.summary("k.cuh"), IsEmpty());
}

TEST_F(Server, HoverShowsTheClassOfAnyStore) {
  Client client(*this);
  client.open("a.cu", R"(__global__ void copy(int* out, const int* in) {
  out[threadIdx.x] = in[threadIdx.x + 1];
}
__device__ void clear(int* out) {
  *out = 0;
}
)");
  EXPECT_THAT(client.hover("a.cu", 1, 4).dump(),
              AllOf(HasSubstr("race-free: 'out[threadIdx.x]' in copy"), HasSubstr("no-alias")));
  EXPECT_THAT(client.hover("a.cu", 4, 2).dump(),
              AllOf(HasSubstr("undecided"), HasSubstr("no kernel")));
  EXPECT_EQ(client.hover("a.cu", 0, 3), nullptr);
  client.change("a.cu", kLastWriterWins);
  EXPECT_THAT(client.hover("a.cu", 1, 4).dump(), HasSubstr("word-width-safe"));
}

TEST_F(Server, FixesAndSuppressesAmongWideCharactersAndCrLf) {
  const std::string text =
      "// ñ\r\n__global__ void count(int* bins, const int* keys) {\r\n"
      "  /* é😀 */ bins[keys[blockIdx.x * 64 + threadIdx.x]] += 1;\r\n}\r\n";
  Client client(*this);
  client.open("a.cu", text);
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("2:12 needs-atomic"));
  EXPECT_EQ(client.hover("a.cu", 2, 11), nullptr);
  EXPECT_NE(client.hover("a.cu", 2, 12), nullptr);
  EXPECT_THAT(client.actions("a.cu", 0), IsEmpty());
  const Json actions = client.actions("a.cu", 2);

  const std::string fixed = applied(titled(actions, "ix: "), text);
  EXPECT_THAT(fixed,
              HasSubstr("/* é😀 */ atomicAdd(&bins[keys[blockIdx.x * 64 + threadIdx.x]], 1);\r\n"));
  client.change("a.cu", fixed);
  EXPECT_THAT(client.summary("a.cu"), IsEmpty());
  const std::string suppressed = applied(titled(actions, "Suppress"), text);
  EXPECT_THAT(suppressed, HasSubstr("(cuda-race-needs-atomic)\r\n}"));
  client.change("a.cu", suppressed);
  EXPECT_THAT(client.summary("a.cu"), IsEmpty());
}

TEST_F(Server, StatesTheFactThatClearsAFinding) {
  write(".cuda-race-lint.yaml", "# Ours\n");
  Client client(*this);
  client.open("a.cu", kHistogram);
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("1:2 needs-atomic"));
  const Json command = titled(client.actions("a.cu", 1), "State")["command"];
  EXPECT_FALSE(client.request("workspace/executeCommand", command).contains("error"));
  EXPECT_EQ(read(".cuda-race-lint.yaml"),
            "# Ours\nkernels:\n  count:\n    no-duplicates: [keys]\n");
  EXPECT_THAT(client.summary("a.cu"), IsEmpty());
}

TEST_F(Server, AQuickCheckKeepsTheOtherKernelsAndTheFullOneAddsTheRest) {
  const auto text = [](const std::string& body) {
    return "__global__ void edited(int* p) {\n" + body + "}\n\n\n" + kLastWriterWins + delay(21);
  };
  Client client(*this);
  client.open("a.cu", text(""));
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("5:2 word-width-safe"));
  client.change("a.cu", text("  *p += 1;\n#if __CUDA_ARCH__ >= 900\n  p[1] += 1;\n#endif\n"));
  client.awaitDiagnostics("a.cu");
  EXPECT_THAT(client.shown("a.cu"),
              testing::IsSupersetOf({"1:2 needs-atomic", "9:2 word-width-safe"}));
  EXPECT_THAT(client.summary("a.cu"),
              ElementsAre("1:2 needs-atomic", "3:2 needs-atomic", "9:2 word-width-safe"));
}

TEST_F(Server, SaysWhatKeptItFromCheckingInPlaceOfOldFindings) {
  Client client(*this);
  client.open("a.cu", kLostUpdate);
  client.open("plain.cpp", "int main() {}\n");
  EXPECT_THAT(client.summary("plain.cpp"), IsEmpty());
  client.change("a.cu", "__global__ void count(int* total) {\n  total[thr");
  EXPECT_THAT(client.summary("a.cu"),
              AllOf(Not(IsEmpty()), testing::Each(EndsWith("not-analysed"))));
  write(".cuda-race-lint.yaml", "nonsense: 1\n");
  client.change("a.cu", kLostUpdate);
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("0:0 not-analysed"));
  EXPECT_THAT(client.diagnostics("a.cu")[0]["message"].get<std::string>(), HasSubstr("nonsense"));
}

TEST_F(Server, CancelsStaleWorkAndOutlivesACrash) {
  const std::string endless = delay(60);
  Client client(*this);
  client.open("a.cu", kLostUpdate);
  client.settle();
  client.change("a.cu", endless);
  const pid_t worker = childOf(childOf(client.process()));
  client.change("a.cu", kLastWriterWins);
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("1:2 word-width-safe"));
  EXPECT_THAT(readFile("/proc/" + std::to_string(worker) + "/stat"), Not(HasSubstr(") R ")));

  client.change("a.cu", endless);
  kill(childOf(client.process()), SIGSEGV);
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("0:0 not-analysed"));

  client.change("a.cu", "#pragma clang __debug crash\n" + kLastWriterWins);
  ASSERT_THAT(client.summary("a.cu"), ElementsAre("0:0 not-analysed"));
  EXPECT_THAT(client.diagnostics("a.cu")[0]["message"].get<std::string>(), HasSubstr("crashed"));
  client.change("a.cu", kLostUpdate);
  EXPECT_THAT(client.summary("a.cu"), ElementsAre("1:2 needs-atomic"));
}

TEST_F(Server, PassesOverMessagesThatMakeNoSense) {
  Client client(*this);
  for (const char* body : {"{", "[]", "{}", R"({"jsonrpc":"2.0","method":"textDocument/didOpen"})"})
    client.sendBytes(body);
  client.change("unopened.cu", "");
  client.close("unopened.cu");
  EXPECT_EQ(client.hover("unopened.cu", -1, 1 << 30), nullptr);
  EXPECT_EQ(client.request("textDocument/hover", 3)["error"]["code"], -32602);
  EXPECT_TRUE(client
                  .request("workspace/executeCommand",
                           {{"command", "cuda-race-lint.stateFact"},
                            {"arguments", {client.uriOf("a.cu"), "k", "assume", "1"}}})
                  .contains("error"));
  EXPECT_EQ(client.request("shutdown", nullptr)["result"], nullptr);
  client.notify("exit", nullptr);
  EXPECT_EQ(client.finish(), 0);
  EXPECT_EQ(Client(*this).finish(), 1);
  expectRefusal(lint({"--lsp", "a.cu"}), "takes no path");
  expectRefusal(lint({"--lsp", "--fix"}), "writes files");
}

TEST_F(Server, NeovimShowsARaceAndLosesItAfterTheFix) {
  const char* neovim = std::getenv("NEOVIM");
  if (neovim == nullptr) GTEST_SKIP() << "NEOVIM does not name Neovim 0.11 or later";
  write("a.cu", kHistogram);
  const RunResult result =
      run({"PATH=" CRL_BUILD_DIR "/bin:/usr/bin:/bin", "XDG_STATE_HOME=" + path("state").string(),
           neovim, "--clean", "--headless", "-l", CRL_SOURCE_DIR "/tool/tests/lsp/neovim.lua",
           CRL_SOURCE_DIR "/docs/editors.md", "a.cu"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("shown: 1:2 needs-atomic\n"), HasSubstr("hover: needs-atomic"),
                    HasSubstr("line:   atomicAdd("), EndsWith("left: 0\n")));
  EXPECT_EQ(read("a.cu"), kHistogram);
}

}  // namespace
}  // namespace crl::test
