#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "support/sandbox.h"

namespace crl::test {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

const fs::path kRoot = CRL_SOURCE_DIR;

/// The first group of each match.
Words allMatches(const char* pattern, StringRef text) {
  const llvm::Regex regex(pattern);
  Words found;
  for (llvm::SmallVector<StringRef> groups; regex.match(text, &groups);
       text = text.drop_front(groups[0].end() - text.begin())) {
    found.push_back(groups[1].str());
  }
  return found;
}

/// As GitHub makes them. A heading may be a link, whose target does not count.
std::set<std::string> anchorsOf(const fs::path& page) {
  std::set<std::string> anchors;
  for (std::string heading : allMatches("\n#+ ([^]\n]+)", "\n" + readFile(page))) {
    std::erase_if(heading,
                  [](char c) { return !llvm::isAlnum(c) && !StringRef(" -_").contains(c); });
    std::ranges::replace(heading, ' ', '-');
    anchors.insert(StringRef(heading).lower());
  }
  return anchors;
}

TEST(Docs, LinksLeadSomewhere) {
  int links = 0;
  for (const fs::path& page : manualPages()) {
    for (const std::string& link :
         allMatches(R"(\]\(([a-zA-Z./-]+\.(md|json)(#[^)]+)?|#[^)]+)\))", readFile(page))) {
      const auto [file, anchor] = StringRef(link).split('#');
      const fs::path target = file.empty() ? page : page.parent_path() / file.str();
      EXPECT_TRUE(fs::exists(target) &&
                  (anchor.empty() || anchorsOf(target).contains(anchor.str())))
          << page << ": " << link;
      ++links;
    }
  }
  EXPECT_GT(links, 100);
}

TEST(Docs, NamePathsThatExist) {
  for (const fs::path& page : manualPages()) {
    for (const std::string& path :
         allMatches("`((tool|docs|scripts|test-inputs|packaging)/[a-z_./-]+)`", readFile(page))) {
      EXPECT_TRUE(fs::exists(kRoot / path)) << page << ": " << path;
    }
  }
}

TEST(Docs, DescribeEachFolder) {
  const std::string page = readFile(kRoot / "docs/architecture.md");
  const std::string folders = readFile(CRL_BUILD_DIR "/generated/folders.txt");
  for (const StringRef line : llvm::split(StringRef(folders).trim(), '\n')) {
    const std::string folder = fs::path(line.split(';').first.str()).lexically_relative(kRoot);
    EXPECT_TRUE(StringRef(page).contains("`" + folder + "`")) << folder;
  }
}

}  // namespace
}  // namespace crl::test
