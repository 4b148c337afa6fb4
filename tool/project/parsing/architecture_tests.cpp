#include "project/parsing/architecture_tests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::is_contained;

constexpr Token kList = "__CUDA_ARCH_LIST__";

/// The Toolkit's headers define these as `__CUDA_ARCH__`.
constexpr Token kSynonyms[] = {"__CUDA_MINIMUM_ARCH__", "CUB_PTX_ARCH", "_CCCL_PTX_ARCH"};

/// How the names start that nvcc, and <nv/target>, give a meaning for each target.
constexpr Token kPrefixes[] = {"__CUDA_ARCH_",         "NV_PROVIDES_SM_", "NV_IS_EXACTLY_SM_",
                               "NV_HAS_FEATURE_SM_",   "NV_IS_HOST",      "NV_IS_DEVICE",
                               "NV_TARGET_MINIMUM_SM_"};

bool dependsOnTarget(Token word) {
  return is_contained(kSynonyms, word) ||
         llvm::any_of(kPrefixes, [&](Token prefix) { return word.starts_with(prefix); });
}

/// The macro that a name stands for, as in `#define ARCH __CUDA_ARCH__`, or else the name. Where it
/// is 0 instead, the `#if` that says so asks the question.
Token meaningOf(Token name, const NameGraph& graph) {
  if (name == kList) return name;
  Token meaning = name;
  for (const unsigned index : graph.named(name)) {
    const NameGraph::Node& node = graph.nodes()[index];
    if (node.kind != Passage::Kind::Macro || !node.parameters.empty() || node.words.size() > 1)
      return name;
    if (node.words.empty() || node.words[0] == "0") continue;
    if (node.words[0] != "__CUDA_ARCH__") return name;
    meaning = node.words[0];
  }
  return meaning;
}

/// 0 for a macro that is not defined, as in an `#if`.
std::int64_t valueOf(Token macro, PassTarget target) {
  if (!target) return 0;
  if (macro == "__CUDA_ARCH_HAS_FEATURE__") macro = "__CUDA_ARCH_SPECIFIC__";
  if (macro == kList || is_contained(kSynonyms, macro)) macro = "__CUDA_ARCH__";
  if (macro.starts_with("NV_")) {
    const auto asked = parseArchitecture("sm_" + macro.rsplit('_').second.str());
    if (!asked) return macro.starts_with("NV_IS_") ? 1 : target->number;
    if (macro.starts_with("NV_PROVIDES")) return target->number >= asked->number;
    return macro.starts_with("NV_IS_") ? target->number == asked->number : *target == *asked;
  }
  for (const auto& [name, value] : macrosOf(*target)) {
    if (name == macro) return value;
  }
  return 0;
}

/// Of a literal, or of a macro that is defined once, as one.
std::optional<std::int64_t> numberOf(Token word, const NameGraph& graph) {
  if (const ArrayRef<unsigned> definitions = graph.named(word); definitions.size() == 1) {
    const NameGraph::Node& node = graph.nodes()[definitions[0]];
    ArrayRef<Token> words = node.words;
    if (words.size() == 3 && words[0] == "(") words = words.slice(1, 1);
    if (node.kind == Passage::Kind::Macro && words.size() == 1) word = words[0];
  }
  std::int64_t number = 0;
  return word.rtrim("uUlL").getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

/// Whether a word beside a comparison leaves its operands to it.
bool endsOperand(Token word) {
  return is_contained({"", "(", ")", "&&", "||", "?", ":", ",", ";", "=", "if", "elif", "return"},
                      word);
}

/// The comparison with its sides swapped. Empty for a word that is none.
Token mirrored(Token word) {
  return llvm::StringSwitch<Token>(word)
      .Case("<", ">")
      .Case(">", "<")
      .Case("<=", ">=")
      .Case(">=", "<=")
      .Cases({"==", "!="}, word)
      .Default("");
}

/// Whether no thread sees what the function is passed.
bool onlyReports(Token function, const NameGraph& graph) {
  const ArrayRef<unsigned> declarations = graph.named(function);
  return declarations.empty() ? function == "printf" : llvm::all_of(declarations, [&](unsigned i) {
    return is_contained(graph.nodes()[i].words.take_until([&](Token t) { return t == function; }),
                        "noreturn");
  });
}

bool isArgumentOfReport(ArrayRef<Token> before, const NameGraph& graph) {
  for (int depth = 0; before.size() > 1 && before.back() != ";"; before = before.drop_back()) {
    depth += (before.back() == ")") - (before.back() == "(");
    if (depth < 0 && onlyReports(before[before.size() - 2], graph)) return true;
    depth = std::max(depth, 0);
  }
  return false;
}

}  // namespace

bool ArchitectureTests::mayBeIn(llvm::StringRef text) {
  return llvm::any_of(llvm::concat<const Token>(kPrefixes, kSynonyms),
                      [&](Token sign) { return text.contains(sign); });
}

ArchitectureTests::ArchitectureTests(const NameGraph::Node& node, const NameGraph& graph) {
  const ArrayRef<Token> words = node.words;
  // The uses of such a macro count in its place, be it a synonym or a fallback for one of nvcc's.
  if (node.kind == Passage::Kind::Macro &&
      (node.names[0] == kList || meaningOf(node.names[0], graph) != node.names[0]))
    return;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Token macro = isName(words[index]) ? meaningOf(words[index], graph) : "";
    if (!dependsOnTarget(macro)) continue;
    const auto at = [&](int distance) {
      return index + distance < words.size() ? words[index + distance] : Token();
    };
    const auto compares = [&](int side) {
      return !mirrored(at(side)).empty() && endsOperand(at(-side)) && endsOperand(at(3 * side)) &&
             numberOf(at(2 * side), graph);
    };
    Test test{macro.str()};
    if (is_contained({"defined", "ifdef", "ifndef"}, at(at(-1) == "(" ? -2 : -1))) {
      test.comparison = "!=";
    } else if (compares(1)) {
      test = {test.macro, at(1).str(), numberOf(at(2), graph).value_or(0)};
    } else if (compares(-1)) {
      test = {test.macro, mirrored(at(-1)).str(), numberOf(at(-2), graph).value_or(0)};
    } else if (is_contained({",", ")"}, at(1)) &&
               isArgumentOfReport(words.take_front(index), graph)) {
      continue;
    }
    tests_.insert(std::move(test));
  }
}

ArchitectureTests ArchitectureTests::withinBuild() const {
  ArchitectureTests rest = *this;
  std::erase_if(rest.tests_, [](const Test& test) { return test.macro == kList; });
  return rest;
}

ArchitectureTests ArchitectureTests::comparingBuilds() const {
  ArchitectureTests rest = *this;
  std::erase_if(rest.tests_,
                [](const Test& test) { return test.macro != kList || test.comparison.empty(); });
  return rest;
}

ArchitectureTests ArchitectureTests::askingForBuildsFrom(Architecture least) const {
  ArchitectureTests asked;
  if (tests_.contains({kList.str()}))
    asked.tests_.insert({kList.str(), ">=", valueOf(kList, least)});
  return asked;
}

std::int64_t ArchitectureTests::answer(const Test& test, PassTarget target) {
  const std::int64_t value = valueOf(test.macro, target);
  if (test.comparison.empty()) return value;
  if (test.comparison == "<" || test.comparison == ">=") return value < test.operand;
  if (test.comparison == ">" || test.comparison == "<=") return value > test.operand;
  return value == test.operand;
}

bool ArchitectureTests::tellApart(PassTarget a, PassTarget b) const {
  return llvm::any_of(tests_, [&](const Test& test) { return answer(test, a) != answer(test, b); });
}

}  // namespace crl
