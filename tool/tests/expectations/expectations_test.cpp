#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "expectations/marks.h"
#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;

const fs::path kSourceDir = CRL_SOURCE_DIR;

struct CodeBlock {
  std::string language;
  std::string text;
  std::size_t linesAbove = 0;
};

std::vector<CodeBlock> codeBlocksOf(const fs::path& page) {
  std::vector<CodeBlock> blocks;
  const std::string text = readFile(page);
  bool isInBlock = false;
  std::size_t number = 0;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.consume_front("```")) {
      isInBlock = !isInBlock;
      if (isInBlock) blocks.push_back({line.str(), "", number});
    } else if (isInBlock) {
      blocks.back().text += line.str() + "\n";
    }
  }
  return blocks;
}

/// Whether `shown` is `output`, with a line "..." in place of any lines.
bool isExcerpt(llvm::StringRef shown, llvm::StringRef output) {
  if (shown.empty()) return output.empty();
  const auto [line, rest] = shown.split('\n');
  const auto [first, others] = output.split('\n');
  if (line == "...")
    return isExcerpt(rest, output) || (!output.empty() && isExcerpt(shown, others));
  return !output.empty() && line == first && isExcerpt(rest, others);
}

/// Sources that are linted in one run.
class Expectations : public testing::Test {
 protected:
  /// Copies a folder. The .cu files that `wanted` accepts are checked, and headers with marks.
  void addFolder(const std::string& folder, bool (*wanted)(const std::string&)) {
    for (fs::recursive_directory_iterator entry(kSourceDir / folder), end; entry != end; ++entry) {
      if (fs::exists(entry->path() / "CMakeCache.txt")) entry.disable_recursion_pending();
      if (!entry->is_regular_file()) continue;
      const std::string name = entry->path().lexically_relative(kSourceDir);
      const std::string source = readFile(entry->path());
      sandbox_.write(name, withoutMarks(source));
      if (name.ends_with(".cu") ? wanted(source) : name.ends_with(".cuh") && hasMarks(source))
        sources_[name] = source;
    }
  }

  /// Each block is padded so that it keeps the line numbers of its page.
  void addCodeBlocks(const fs::path& page) {
    for (const auto& [language, text, linesAbove] : codeBlocksOf(page)) {
      if (language != "cuda") continue;
      const std::string source = std::string(linesAbove, '\n') + text;
      const std::string name =
          page.lexically_relative(kSourceDir).string() + "." + std::to_string(linesAbove) + ".cu";
      sandbox_.write(name, withoutMarks(source));
      sources_[name] = source;
    }
  }

  void check() {
    ASSERT_FALSE(sources_.empty());
    std::map<std::string, Words> byFlags;
    for (const auto& [name, source] : sources_)
      byFlags[llvm::StringRef(source).split("\n// flags: ").second.split('\n').first.str()]
          .push_back(name);
    std::string faults;
    for (const auto& [flags, names] : byFlags) {
      Words arguments = names;
      arguments.insert(arguments.end(), {"--format=json", "--audit", "--"});
      for (const llvm::StringRef flag : llvm::split(flags, ' ')) {
        if (!flag.empty()) arguments.push_back(flag.str());
      }
      const auto run = sandbox_.lint(arguments);
      if (llvm::StringRef(run.err).contains("audit: ")) faults += run.err;
      const nlohmann::json report = run.json();
      ASSERT_TRUE(report.is_object());
      for (const std::string& name : names) {
        for (const std::string& fault : faultsOf(report, name, sources_.at(name)))
          faults.append(name).append(":").append(fault).append("\n");
      }
    }
    EXPECT_TRUE(faults.empty()) << faults;
  }

 private:
  Sandbox sandbox_;
  std::map<std::string, std::string> sources_;
};

Words testInputFolders() {
  Words folders;
  for (const auto& entry : fs::directory_iterator(kSourceDir / "test-inputs")) {
    if (entry.path().filename() == "limits") continue;  // analysis/limits_test.cpp checks those.
    if (entry.path().extension() != ".md") folders.push_back(entry.path().filename());
  }
  std::ranges::sort(folders);
  return folders;
}

class TestInputs : public Expectations, public testing::WithParamInterface<std::string> {};

TEST_P(TestInputs, MeetTheirMarks) {
  addFolder("test-inputs/" + GetParam(), [](const std::string&) { return true; });
  check();
}

INSTANTIATE_TEST_SUITE_P(Expectations, TestInputs, testing::ValuesIn(testInputFolders()),
                         [](const auto& folder) {
                           std::string name = folder.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_F(Expectations, ExamplesInTheDocsHold) {
  for (const fs::path& page : manualPages()) addCodeBlocks(page);
  check();
}

TEST(Docs, ShowRealOutput) {
  int commands = 0;
  for (const fs::path& page : manualPages()) {
    std::string source;
    for (const auto& [language, text, linesAbove] : codeBlocksOf(page)) {
      if (language == "cuda") source = withoutMarks(text);
      if (language != "console") continue;
      auto [command, shown] = llvm::StringRef(text).split('\n');
      ASSERT_TRUE(command.consume_front("$ cuda-race-lint ")) << page << ':' << linesAbove;
      Words arguments;
      for (const llvm::StringRef word : llvm::split(command, ' ')) arguments.push_back(word.str());
      const Sandbox sandbox;
      sandbox.write(arguments.back(), source);
      const std::string output = sandbox.lint(arguments).out;
      EXPECT_TRUE(isExcerpt(shown, output)) << page << ':' << linesAbove << " has become\n"
                                            << output;
      ++commands;
    }
  }
  EXPECT_GT(commands, 0);
}

TEST_F(Expectations, LitmusKernelsHold) {
  addFolder("runtime-checks", hasMarks);
  check();
}

}  // namespace
}  // namespace crl::test
