#include "ptx/syntax.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each instruction as `opcode|operand|operand`.
std::vector<std::string> outline(llvm::StringRef text) {
  std::vector<std::string> lines;
  for (const PtxInstruction& instruction : parsePtx(text)) {
    lines.push_back((instruction.predicate.empty() ? "" : "@") +
                    llvm::join(instruction.opcode, "."));
    for (const llvm::StringRef operand : instruction.operands) lines.back() += "|" + operand.str();
  }
  return lines;
}

PtxInstruction only(llvm::StringRef text) { return parsePtx(text).at(0); }

TEST(PtxSyntax, SplitsOperandsOutsideBrackets) {
  EXPECT_THAT(outline("st.global.v2.f32 [%0 + 8], {%1, %2};\n\tmembar.gl"),
              ElementsAre("st.global.v2.f32|[%0 + 8]|{%1, %2}", "membar.gl"));
  EXPECT_THAT(outline("st.u32[%0],%1;"), ElementsAre("st.u32|[%0]|%1"));
}

TEST(PtxSyntax, LabelsDirectivesAndBracesAreNoInstructions) {
  EXPECT_THAT(outline("{\n .reg .pred p;\nAGAIN:\n @!p bra AGAIN;\n}"), ElementsAre("@bra|AGAIN"));
  EXPECT_THAT(outline("AGAIN:st.u32 [%0], %1;"), ElementsAre("st.u32|[%0]|%1"));
  EXPECT_THAT(outline("AGAIN : st.u32 [%0], %1;"), ElementsAre("st.u32|[%0]|%1"));
  EXPECT_THAT(outline(" {;; }\n"), IsEmpty());
}

TEST(PtxSyntax, LeavesOutComments) {
  EXPECT_THAT(outline("// first; then\nbar.sync 0; // done"), ElementsAre("bar.sync|0"));
  EXPECT_THAT(outline("/* first; */ st.u32 [%0], %1;"), ElementsAre("st.u32|[%0]|%1"));
  EXPECT_THAT(outline("st.u32 [%0], // where; what:\n %1;"), ElementsAre("st.u32|[%0]|%1"));
}

TEST(PtxSyntax, AQualifiedModifierIsNoLabel) {
  EXPECT_THAT(outline("st.shared::cta.u32 [%0], %1;"), ElementsAre("st.shared::cta.u32|[%0]|%1"));
}

TEST(PtxSyntax, ReadsAddresses) {
  const auto addresses = only("cp.async.ca.shared.global [%0+0x10], [ %12 + -4 ], 16;").addresses;
  ASSERT_EQ(addresses.size(), 2U);
  EXPECT_EQ(addresses[0].base, "%0");
  EXPECT_EQ(addresses[0].offset, 16);
  EXPECT_EQ(addresses[1].base, "%12");
  EXPECT_EQ(addresses[1].offset, -4);
}

TEST(PtxSyntax, NamesNoBaseForAnyOtherAddress) {
  for (const char* text : {"ld.u32 %0, [%1 + %2];", "ld.u32 %0, [%1 + 99999999999];"})
    EXPECT_EQ(only(text).addresses[0].base, "") << text;
}

TEST(PtxSyntax, ALabelLeadsToTheNextInstruction) {
  const auto instructions = parsePtx("bra B; A: .reg .pred p; B: @p bra A;");
  ASSERT_EQ(instructions.size(), 2U);
  EXPECT_THAT(instructions[0].labels, IsEmpty());
  EXPECT_THAT(instructions[1].labels, ElementsAre("A", "B"));
}

TEST(PtxSyntax, ResultsAreTheRegistersThatItWrites) {
  EXPECT_THAT(only("ld.v2.u32 {%0, t}, [%1];").results(), ElementsAre("%0", "t"));
  EXPECT_THAT(only("elect.sync _|p, 0xffffffff;").results(), ElementsAre("_", "p"));
  for (const char* text : {"st.u32 [%0], %1;", "bar.sync %0, %1;", "bra A;"})
    EXPECT_THAT(only(text).results(), IsEmpty()) << text;
}

TEST(PtxSyntax, WidthFollowsTypeAndVector) {
  const std::map<std::string, int> widths = {{"st.u8", 1},
                                             {"ld.global.nc.s16", 2},
                                             {"st.f64", 8},
                                             {"st.b128", 16},
                                             {"st.global.v4.f32", 16},
                                             {"ld.v8.b32", 32},
                                             {"red.add.bf16", 2},
                                             {"atom.add.noftz.f16x2", 4},
                                             {"red.add.v2.bf16x2", 8},
                                             {"bar.sync", 0},
                                             {"st.", 0}};
  for (const auto& [opcode, width] : widths) EXPECT_EQ(only(opcode).width(), width) << opcode;
}

}  // namespace
}  // namespace crl::test
