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
  EXPECT_TRUE(hidden("$ // @(cuda-race-*)"));
  EXPECT_TRUE(hidden("/* @(cuda-race-*) */ $\n"));
  EXPECT_TRUE(hidden("// @NEXTLINE(cuda-race-*)\r\n$\r\n"));
  EXPECT_FALSE(hidden("// @(cuda-race-*)\n$"));
  EXPECT_FALSE(hidden("$ // @NEXTLINE(cuda-race-*)\n"));
  EXPECT_FALSE(hidden("// @NEXTLINE(cuda-race-*)\n\n$"));
  EXPECT_FALSE(hidden("$ // @ING(cuda-race-*)"));
}

TEST(Suppressions, MustNameACheckOfOurs) {
  EXPECT_TRUE(hidden("$ // @(cuda-race-needs-atomic): counted roughly"));
  EXPECT_TRUE(hidden("$ // @( other , cuda-race-*atomic )"));
  for (const char* rest :
       {"", "(*)", "(*atomic)", "(never closed", " (cuda-race-*)", "()", "(cuda-race-missing-sync)",
        "(-cuda-race-needs-atomic)", "(cuda-race-needs-atomi?,[)"}) {
    EXPECT_FALSE(hidden(std::string("$ // @") + rest)) << rest;
  }
  EXPECT_FALSE(hidden("// @BEGIN\n$\n// @END"));
}

TEST(Suppressions, BlocksNestAndMustMatch) {
  EXPECT_TRUE(
      hidden("// @BEGIN(a, cuda-race-*)\n// @BEGIN(b)\n// @END(b)\n$\n// @END(a,cuda-race-*)"));
  EXPECT_FALSE(hidden("// @BEGIN(cuda-race-*)\n// @END(cuda-race-*)\n$"));
  EXPECT_FALSE(hidden("// @BEGIN(cuda-race-*)\n$"));
  EXPECT_TRUE(hasUnmatched("// @BEGIN(cuda-race-*)"));
  EXPECT_TRUE(hasUnmatched("// @END(cuda-race-*)"));
  EXPECT_TRUE(hasUnmatched("// @BEGIN(cuda-race-*)\n// @END"));
  EXPECT_FALSE(hasUnmatched("// @BEGIN")) << "it is another tool's";
}

TEST(Suppressions, RandomTextOnOtherLinesHidesNothing) {
  const std::array pieces = {"@", "@END", "(", ")", "*", ",", "-", " ", "[", "\\", "\xFF", "\r\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string noise;
    for (unsigned n = random() % 12; n > 0; --n) noise += pieces[random() % pieces.size()];
    ASSERT_FALSE(hidden(noise + "\n$\n" + noise)) << noise;
    ASSERT_TRUE(hidden(noise + "\n$ @(cuda-race-*)\n" + noise)) << noise;
  }
}

}  // namespace
}  // namespace crl
