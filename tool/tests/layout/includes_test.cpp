#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <map>
#include <set>
#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

const fs::path kRoot = CRL_SOURCE_DIR;

struct Include {
  fs::path folder;  ///< Of the file that has it.
  std::string file;
  std::string header;
};

/// For each folder of the product, itself and those that it is linked to.
std::map<fs::path, std::set<fs::path>> visibleFolders() {
  std::map<fs::path, std::set<fs::path>> visible;
  const std::string text = readFile(CRL_BUILD_DIR "/generated/folders.txt");
  for (const StringRef line : llvm::split(StringRef(text).trim(), '\n')) {
    for (const StringRef folder : llvm::split(line, ';'))
      visible[line.split(';').first.str()].insert(folder.str());
  }
  return visible;
}

std::vector<Include> allIncludes() {
  std::vector<Include> includes;
  for (const auto& [folder, visible] : visibleFolders()) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string text = readFile(entry.path());
      for (StringRef line : llvm::split(text, '\n')) {
        if (!line.consume_front("#include ")) continue;
        includes.push_back(
            {folder, entry.path().lexically_relative(kRoot),
             line.drop_front().take_until([](char c) { return c == '"' || c == '>'; }).str()});
      }
    }
  }
  return includes;
}

TEST(Includes, RunOneWay) {
  const auto visible = visibleFolders();
  int betweenFolders = 0;
  for (const auto& [folder, file, header] : allIncludes()) {
    for (const fs::path& path : {kRoot / "tool" / header, kRoot / header}) {
      if (!fs::is_regular_file(path) || path.parent_path() == folder) continue;
      ++betweenFolders;
      EXPECT_TRUE(visible.at(folder).contains(path.parent_path())) << file << ": " << header;
    }
  }
  EXPECT_GT(betweenFolders, 100);
}

TEST(Includes, KeepClangAndZ3InTheirPlaces) {
  std::set<std::string> withZ3;
  for (const auto& [folder, file, header] : allIncludes()) {
    if (header.starts_with("z3")) withZ3.insert(file);
    if (!header.starts_with("clang")) continue;
    EXPECT_THAT(file, testing::ContainsRegex("^tool/(frontend|executor/emit|engine|project|tidy)/"))
        << header;
  }
  EXPECT_THAT(withZ3, testing::ElementsAre("tool/solver/z3_solver.cpp"));
}

}  // namespace

}  // namespace crl::test
