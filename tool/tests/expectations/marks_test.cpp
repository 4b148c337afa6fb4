#include "expectations/marks.h"

#include <gmock/gmock.h>

namespace crl::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

json finding(const char* rule, const char* level, int line, int otherLine) {
  return {{"rule", rule},         {"level", level},
          {"file", "a.cu"},       {"line", line},
          {"via", json::array()}, {"other", {{"file", "a.cu"}, {"line", otherLine}}}};
}

std::vector<std::string> faults(const std::string& source, const std::vector<json>& findings,
                                const char* storeClass = "race-free",
                                const char* status = "analysed") {
  const json store = {{"line", 1}, {"class", storeClass}};
  const json kernel = {
      {"file", "a.cu"}, {"line", 1}, {"status", status}, {"stores", json::array({store})}};
  return faultsOf({{"findings", findings}, {"kernels", json::array({kernel})}}, "a.cu", source);
}

TEST(Marks, AreMetByEitherAccessAndEitherRule) {
  EXPECT_THAT(
      faults("// expect: needs-atomic|missing-sync", {finding("missing-sync", "error", 2, 1)}),
      IsEmpty());
}

TEST(Marks, NameEachKindOfFault) {
  const std::string marked = "// expect: needs-atomic";
  const json right = finding("needs-atomic", "error", 1, 1);
  EXPECT_THAT(faults(marked, {}), ElementsAre(HasSubstr("missed")));
  EXPECT_THAT(faults(marked, {finding("missing-sync", "error", 1, 1)}),
              ElementsAre(HasSubstr("wrong class"), HasSubstr("extra class")));
  EXPECT_THAT(faults(marked, {finding("needs-atomic", "note", 1, 1)}),
              ElementsAre(HasSubstr("wrong level")));
  EXPECT_THAT(faults(marked + " note", {right}),
              ElementsAre(HasSubstr("wrong level"), HasSubstr("false alarm")));
  EXPECT_THAT(faults(marked, {right, finding("benign-same-value", "note", 2, 2)}),
              ElementsAre(HasSubstr("stray note")));
  EXPECT_THAT(faults(marked, {right}, "race-free", "skipped"),
              ElementsAre(HasSubstr("not analysed")));
}

TEST(Marks, SilenceNeedsAProof) {
  EXPECT_THAT(faults("", {}), IsEmpty());
  EXPECT_THAT(faults("", {}, "undecided"), ElementsAre(HasSubstr("undecided")));
  EXPECT_THAT(faults("", {}, "race-free", "partial"), ElementsAre(HasSubstr("undecided")));
}

TEST(Marks, AreHiddenFromTheTool) {
  EXPECT_EQ(withoutMarks("a;  // expect: missing-sync note\nb;\n"), "a;  \nb;\n");
}

}  // namespace
}  // namespace crl::test
