#include <gmock/gmock.h>

#include "support/samples.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

/// One way in which people save a source. Each has the same store.
struct Saved {
  std::string name;
  std::string path;
  std::string uri;
  std::string before;  ///< All that precedes the store.
  std::string after;
  unsigned line;
  unsigned byteColumn;
  unsigned editorColumn;  ///< In UTF-16 units.
  unsigned cells;         ///< That a terminal shows before the store.
};

void PrintTo(const Saved& saved, std::ostream* out) { *out << saved.name; }

const std::string kMark = "\xEF\xBB\xBF";
const std::string kHead = "__global__ void k(int* p) {";

const Saved kSaved[] = {
    {"Clean", "a.cu", "a.cu", kHead + "\n  ", ";\n}\n", 2, 3, 3, 2},
    {"CrLf", "a.cu", "a.cu", "// a\r\n" + kHead + "\r\n  ", ";\r\n}\r\n", 3, 3, 3, 2},
    {"LoneCr", "a.cu", "a.cu", "// a\r" + kHead + "\r  ", ";\r}\r", 3, 3, 3, 2},
    {"ByteOrderMark", "a.cu", "a.cu", kMark + kHead, ";}\n", 1, 28, 28, 27},
    {"Tabs", "a.cu", "a.cu", kHead + "\n\t \t", ";\t// a\n}\n", 2, 4, 4, 16},
    {"Latin1", "a.cu", "a.cu", kHead + "\n/*\xE9*/", "; // caf\xE9\n}\n", 2, 6, 6, 8},
    {"Cjk", "a.cu", "a.cu", kHead + "\n/*加算*/", ";\n}\n", 2, 11, 7, 8},
    {"Emoji", "a.cu", "a.cu", kHead + "\n/*🚀*/", ";\n}\n", 2, 9, 7, 6},
    {"NoFinalNewline", "a.cu", "a.cu", kHead + "\n", ";}", 2, 1, 1, 0},
    {"OddPath", "mes données/A #1.CU", "mes%20donn%C3%A9es/A%20%231.CU", kHead + "\n", ";}\n", 2, 1,
     1, 0},
};

class SavedSource : public testing::TestWithParam<Saved>, protected Sandbox {
 protected:
  SavedSource() {
    write(saved_.path, saved_.before + "p[0] += 1" + saved_.after);
    write(".cuda-race-lint.yaml", "block-dim: 64");
  }

  const Saved& saved_ = GetParam();
};

TEST_P(SavedSource, HasItsStoreInTheRightPlaceInEachFormat) {
  const std::string text = lint({"--report=json:json", "--report=sarif:sarif",
                                 "--report=gitlab:gitlab", "--report=github:github", "."})
                               .out;
  const std::string line = std::to_string(saved_.line);
  EXPECT_THAT(text, AllOf(testing::StartsWith(saved_.path + ":" + line + ":" +
                                              std::to_string(saved_.byteColumn) + ": error: "),
                          HasSubstr("\n      | " + std::string(saved_.cells, ' ') + "^~~~~~~~~\n"),
                          testing::Not(HasSubstr("<U+"))));

  const json finding = json::parse(read("json")).at("findings").at(0);
  EXPECT_EQ(finding.at("file"), saved_.path);
  EXPECT_EQ(finding.at("line"), saved_.line);
  EXPECT_EQ(finding.at("column"), saved_.byteColumn);

  const json place =
      json::parse(read("sarif")).at("/runs/0/results/0/locations/0/physicalLocation"_json_pointer);
  EXPECT_EQ(place.at("artifactLocation").at("uri"), saved_.uri);
  EXPECT_EQ(place.at("region"), (json{{"startLine", saved_.line},
                                      {"startColumn", saved_.editorColumn},
                                      {"endLine", saved_.line},
                                      {"endColumn", saved_.editorColumn + 9}}));

  EXPECT_EQ(json::parse(read("gitlab")).at(0).at("location"),
            (json{{"path", saved_.path}, {"lines", {{"begin", saved_.line}}}}));
  EXPECT_THAT(read("github"),
              HasSubstr("file=" + saved_.path + ",line=" + line + ",endLine=" + line +
                        ",col=" + std::to_string(saved_.editorColumn) + ","));
}

TEST_P(SavedSource, MatchesTheBaselineOfTheCleanFile) {
  write("known.json", R"({"version": 1, "known": [{"file": ")" + saved_.path +
                          R"(", "kernel": "k", "rule": "needs-atomic", "code": "p[0]+=1"}]})");
  EXPECT_THAT(lint({"--baseline=known.json", "."}).out,
              HasSubstr("0 findings: 1 hidden by the baseline"));
}

TEST_P(SavedSource, KeepsEveryOtherByteWhenFixed) {
  EXPECT_EQ(lint({"--fix", "."}).status, 0);
  EXPECT_EQ(read(saved_.path), saved_.before + "atomicAdd(&p[0], 1)" + saved_.after);
}

INSTANTIATE_TEST_SUITE_P(SavedFiles, SavedSource, testing::ValuesIn(kSaved),
                         testing::PrintToStringParamName());

/// ASCII as UTF-16, with no byte-order mark.
std::string widened(const std::string& text) {
  std::string wide;
  for (const char character : text) wide += {character, '\0'};
  return wide;
}

class SavedFiles : public testing::Test, protected Sandbox {};

TEST_F(SavedFiles, Utf16IsNamedWhereverItHidesAKernel) {
  for (const char* mark : {"\xFF\xFE", ""}) {
    write("included/a.cu", "#include \"k.h\"\n" + kRaceFree);
    for (const char* name : {"source/k.cu", "header/k.cuh", "cxx/k.cpp", "included/k.h"}) {
      write(name, mark + widened(kLostUpdate));
      const RunResult result = lint({path(name).parent_path()});
      EXPECT_EQ(result.status, 2) << name;
      EXPECT_THAT(result.out, AllOf(HasSubstr(name), HasSubstr("UTF-16")));
    }
  }
}

TEST_F(SavedFiles, Utf16ThatHoldsNoKernelAndIsNotIncludedDoesNoHarm) {
  write("a.cu", kRaceFree);
  write("resource.h", "\xFF\xFE" + widened("#define IDI_ICON 101\r\n"));
  EXPECT_EQ(lint({"."}).status, 0);
}

TEST_F(SavedFiles, SettingsFromWindowsApplyInAFolderWithAnOddName) {
  const std::string root = "mes données [1]/";
  write(root + "src é/a.cu", kMark + "#include <slot.h>\r\n" + kHead +
                                 "\r\n\tp[SLOT] += STEP;\r\n" + "\t// NOLINT" +
                                 "NEXTLINE(cuda-race-*)\r\n\tp[9] += 1;\r\n}");
  write(root + "en-têtes à part/slot.h", kMark + "#pragma once\r\n#define SLOT \\\r\n  3");
  write(root + "include/slot.h", "#error the database names another\n");
  write(root + "vieux é/b.cu", kLostUpdate);
  write(root + ".cuda-race-lint.yaml",
        kMark +
            "# r\xE9glages\r\nexclude:\r\n  - /vieux é\r\nflags: -DSTEP=2\r\nblock-dim: 64\r\n" +
            "baseline: déjà vu.json");
  write(root + "déjà vu.json",
        kMark + "{\r\n\t\"version\": 1,\r\n\t\"known\": [" +
            R"({"file": "src \u00e9/a.cu", "kernel": "k", "rule": "needs-atomic", )" +
            R"("code": "p[SLOT]+=STEP"}]})");
  write(root + "compile_commands.json",
        kMark + "[\r\n\t" + R"({"directory": ".", "file": "src \u00e9/a.cu",)" + "\r\n\t" +
            R"("command": "nvcc -I\"en-têtes à part\" -DWHO=Ren)" + "\xE9\"}\r\n]");
  std::filesystem::create_directory_symlink(root, path("link"));
  for (const std::string& start : {root, std::string("link")}) {
    EXPECT_EQ(lint({start}).out,
              "Flags: from " + root + "compile_commands.json, " + root +
                  ".cuda-race-lint.yaml; architectures read: sm_80\nLeft out: 1 excluded path\n" +
                  "1 kernel in 1 file: 1 analysed\n2 stores: 2 needs-atomic, 0 undecided\n"
                  "0 findings: 1 hidden by comments, 1 hidden by the baseline\n");
  }
}

}  // namespace
}  // namespace crl::test
