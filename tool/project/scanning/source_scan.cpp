#include "project/scanning/source_scan.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

#include "files/open_buffers.h"
#include "files/text_file.h"
#include "project/scanning/tokens.h"

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

void scanDirective(ArrayRef<Token> words, SourceFacts& facts) {
  if (words.size() < 2) return;
  if (words[0] == "include" || words[0] == "include_next") {
    const StringRef rest(words[1].begin(), words.back().end() - words[1].begin());
    const bool angled = rest.starts_with("<");
    if (angled || rest.starts_with("\"")) {
      facts.includes.push_back({rest.drop_front().split(angled ? '>' : '"').first.str(), angled});
    }
  } else if (words[0] == "define" || words[0] == "undef") {
    facts.macros.push_back(words[1].str());
    if (llvm::is_contained(words.drop_front(2), "__global__")) {
      facts.kernelMacros.push_back(words[1].str());
    }
  }
}

void scanOpening(const Tokens& tokens, SourceFacts& facts) {
  ArrayRef<std::vector<Token>> rest = tokens.directives;
  const auto isAt = [&](std::size_t index, Token directive) {
    return index < rest.size() && rest[index].size() > 1 && rest[index][0] == directive &&
           (tokens.code.empty() || rest[index][0].begin() < tokens.code.front().begin());
  };
  if (isAt(0, "pragma") && rest[0][1] == "once") {
    facts.hasGuard = true;
    rest = rest.drop_front();
  } else if (isAt(0, "ifndef") && isAt(1, "define") && rest[0][1] == rest[1][1]) {
    // It is a guard only if its #endif is the last thing in the file.
    int depth = 0;
    const auto inside = rest.take_while([&](ArrayRef<Token> words) {
      if (!words.empty()) depth += words[0].starts_with("if") - (words[0] == "endif");
      return depth > 0;
    });
    facts.hasGuard = inside.size() + 1 == rest.size() &&
                     (tokens.code.empty() || tokens.code.back().begin() < rest.back()[0].begin());
    if (facts.hasGuard) rest = rest.drop_front(2);
  }
  while (isAt(facts.leadingIncludes, "include") && !isName(rest[facts.leadingIncludes][1]) &&
         facts.leadingIncludes < facts.includes.size()) {
    ++facts.leadingIncludes;
  }
}

void scanSwitches(const Tokens& tokens, SourceFacts& facts) {
  ArrayRef<std::vector<Token>> directives = tokens.directives;
  int depth = 0;
  bool isInDeviceCode = false;
  for (const Token token : tokens.code) {
    for (;
         !directives.empty() && (directives[0].empty() || directives[0][0].begin() < token.begin());
         directives = directives.drop_front()) {
      const ArrayRef<Token> words = directives[0];
      if (depth == 0 || words.empty() ||
          !(words[0].starts_with("if") || words[0].starts_with("elif")))
        continue;
      for (const Token word : llvm::make_filter_range(words.drop_front(), isBuildSwitch))
        facts.switches.push_back(word.str());
    }
    if (directives.empty()) return;
    isInDeviceCode |= token == "__global__" || token == "__device__";
    if (!isInDeviceCode) continue;
    depth += (token == "{") - (token == "}");
    if (depth <= 0 && (token == "}" || token == ";"))
      std::tie(depth, isInDeviceCode) = std::pair(0, false);
  }
}

}  // namespace

bool isBuildSwitch(Token word) {
  // With one of these in its name, a switch chooses another vendor's compiler.
  constexpr Token kOtherPlatforms[] = {"HIP", "ROCM", "MUSA", "SYCL"};
  const auto isPart = [&](Token name) { return llvm::is_contained(llvm::split(word, '_'), name); };
  // A name with an underscore in front is the compiler's or the system's.
  return isName(word) && word[0] != '_' && word != "defined" && !isKeyword(word) &&
         llvm::none_of(kOtherPlatforms, isPart);
}

Declarator scanDeclarator(ArrayRef<Token> tokens) {
  // The name is the one before the last list of arguments, since attributes mostly come first.
  std::optional<std::size_t> name;
  std::size_t lastName = 0;
  std::size_t index = 0;
  int parentheses = 0;
  int angles = 0;
  for (; index + 1 < tokens.size(); ++index) {
    const Token token = tokens[index];
    if (token == ";" || (parentheses == 0 && token == "{")) break;
    if (parentheses == 0) {
      angles += token.starts_with("<") ? token.count('<') : 0;
      angles -= token.starts_with(">") ? token.count('>') : 0;
      if (angles == 0 && isName(token)) lastName = index;
      const bool isAttribute =
          tokens[lastName].starts_with("__") && tokens[lastName].ends_with("__");
      if (angles == 0 && token == "(" && !isAttribute) name = lastName;
    }
    parentheses += (token == "(") - (token == ")");
  }
  // One that is cut off counts, and so does a `;` among the parameters.
  const bool isDefinition =
      tokens[index] == "{" || (name && (tokens[index] != ";" || parentheses > 0));
  return {name.value_or(lastName), index, isDefinition};
}

std::string textOrNothing(const std::string& path) {
  const auto buffer = readBytes(path);
  std::string text = buffer ? (*buffer)->getBuffer().str() : "";
  // A kernel then shows in UTF-16 too, so that such a file is refused and not passed over.
  if (!whyNotText(text).empty()) std::erase(text, '\0');
  return text;
}

SourceFacts scanSource(StringRef text) {
  const Tokens tokens = tokenise(text);
  SourceFacts facts;
  for (const std::vector<Token>& directive : tokens.directives) scanDirective(directive, facts);
  scanOpening(tokens, facts);
  scanSwitches(tokens, facts);
  for (ArrayRef<Token> rest = tokens.code; rest.size() > 2; rest = rest.drop_front()) {
    facts.declaresTextureReference |= rest[0] == "texture" && rest[1] == "<";
    facts.usesKokkos |= rest[0].starts_with("KOKKOS_") && llvm::is_contained(kKokkosMarks, rest[0]);
    facts.usesConcepts |= rest[0] == ">" && (rest[1] == "concept" || rest[1] == "requires");
    if (rest[0] != "__global__") continue;
    const Declarator head = scanDeclarator(rest);
    const auto offset = [&](std::size_t index) {
      return static_cast<unsigned>(rest[index].begin() - text.begin());
    };
    if (head.isDefinition)
      facts.kernels.push_back(
          {rest[head.name].str(), offset(0), offset(head.name), offset(head.end)});
    rest = rest.drop_front(head.end);
  }
  return facts;
}

bool usesAnyOf(StringRef text, const std::set<std::string>& names) {
  const auto occurs = [&](const std::string& name) { return text.contains(name); };
  const auto isOne = [&](Token token) { return isName(token) && names.contains(token.str()); };
  return llvm::any_of(names, occurs) && llvm::any_of(tokenise(text).code, isOne);
}

std::set<std::string> namesSuppliedBy(StringRef text, const std::set<std::string>& names) {
  Tokens tokens = tokenise(text);
  for (const std::vector<Token>& words : tokens.directives) {
    if (words.size() > 1 && words[0] == "define") tokens.code.push_back(words[1]);
  }
  std::set<std::string> found;
  for (const Token token : tokens.code) {
    if (isName(token) && names.contains(token.str())) found.insert(token.str());
  }
  return found;
}

}  // namespace crl
