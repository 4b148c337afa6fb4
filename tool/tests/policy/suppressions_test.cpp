#include "policy/suppressions.h"

#include <gtest/gtest.h>

#include <random>

namespace crl {
namespace {

/// '@' stands for the keyword, which clang-tidy must not find in this file.
std::string spelledOut(const std::string& text) {
  std::string result;
  for (const char byte : text)
    result += byte == '@' ? std::string("NO") + "LINT" : std::string{byte};
  return result;
}

/// Whether a finding at the '$' is hidden.
bool hidden(const std::string& text) {
  const SourceText source(spelledOut(text));
  return Suppressions(source).hides("cuda-race-needs-atomic", source.bytes().find('$'));
}

bool hasUnmatched(const std::string& text) {
  const SourceText source(spelledOut(text));
  return Suppressions(source).unmatched().has_value();
}

TEST(Suppressions, CoverTheirOwnLineOrTheNext) {
  EXPECT_TRUE(hidden("$ // @"));
  EXPECT_TRUE(hidden("/* @ */ $\n"));
  EXPECT_TRUE(hidden("// @NEXTLINE\r\n$\r\n"));
  EXPECT_FALSE(hidden("// @\n$"));
  EXPECT_FALSE(hidden("$ // @NEXTLINE\n"));
  EXPECT_FALSE(hidden("// @NEXTLINE\n\n$"));
  EXPECT_FALSE(hidden("$ // @ING"));
}

TEST(Suppressions, NameChecksWithGlobs) {
  EXPECT_TRUE(hidden("$ // @(cuda-race-needs-atomic): counted roughly"));
  EXPECT_TRUE(hidden("$ // @( other , cuda-race-* )"));
  EXPECT_TRUE(hidden("$ // @(never closed"));
  EXPECT_TRUE(hidden("$ // @ (other)"));
  EXPECT_FALSE(hidden("$ // @()"));
  EXPECT_FALSE(hidden("$ // @(cuda-race-missing-sync)"));
  EXPECT_FALSE(hidden("$ // @(-cuda-race-needs-atomic)"));
  EXPECT_FALSE(hidden("$ // @(cuda-race-needs-atomi?,[)"));
}

TEST(Suppressions, BlocksNestAndMustMatch) {
  EXPECT_TRUE(hidden("// @BEGIN(a, cuda*)\n// @BEGIN(b)\n// @END(b)\n$\n// @END(a,cuda*)"));
  EXPECT_FALSE(hidden("// @BEGIN\n// @END\n$"));
  EXPECT_FALSE(hidden("// @BEGIN\n$"));
  EXPECT_FALSE(hasUnmatched("// @BEGIN\n// @END"));
  EXPECT_TRUE(hasUnmatched("// @BEGIN"));
  EXPECT_TRUE(hasUnmatched("// @END"));
  EXPECT_TRUE(hasUnmatched("// @BEGIN(*)\n// @END"));
}

TEST(Suppressions, RandomTextOnOtherLinesHidesNothing) {
  const std::array pieces = {"@", "@END", "(", ")", "*", ",", "-", " ", "[", "\\", "\xFF", "\r\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string noise;
    for (unsigned n = random() % 12; n > 0; --n) noise += pieces[random() % pieces.size()];
    ASSERT_FALSE(hidden(noise + "\n$\n" + noise)) << noise;
    ASSERT_TRUE(hidden(noise + "\n$ @\n" + noise)) << noise;
  }
}

}  // namespace
}  // namespace crl
