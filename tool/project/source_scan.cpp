#include "project/source_scan.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Triple.h>

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// A token's text, which points into the file's.
using Token = StringRef;

struct Tokens {
  std::vector<Token> code;
  std::vector<std::vector<Token>> directives;  ///< Each without its `#`.
};

Tokens tokenise(StringRef text) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(options, clang::Language::CUDA, llvm::Triple(), includes,
                                        clang::LangStandard::lang_gnucxx17);
    return options;
  }();
  clang::Lexer lexer(clang::SourceLocation(), language, text.begin(), text.begin(), text.end());
  Tokens tokens;
  std::vector<Token>* current = &tokens.code;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    if (token.isAtStartOfLine()) {
      const bool isDirective = token.is(clang::tok::hash);
      current = isDirective ? &tokens.directives.emplace_back() : &tokens.code;
      if (isDirective) continue;
    }
    const Token spelling(lexer.getBufferLocation() - token.getLength(), token.getLength());
    current->push_back(token.needsCleaning() ? spelling.ltrim("\\\r\n") : spelling);
  }
  return tokens;
}

bool isName(Token token) { return !token.empty() && (llvm::isAlpha(token[0]) || token[0] == '_'); }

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

/// Reads from `__global__` to the end of the declarator, and returns how many tokens that is.
/// The name is the one before the last list of arguments, since attributes mostly come first.
std::size_t scanKernel(StringRef text, ArrayRef<Token> tokens, SourceFacts& facts) {
  Token name;
  Token lastName;
  int parentheses = 0;
  int angles = 0;
  for (const auto& [index, token] : llvm::enumerate(tokens)) {
    if (token == ";") return index;
    if (parentheses == 0 && token == "{") {
      const auto offset = [&](Token t) { return static_cast<unsigned>(t.begin() - text.begin()); };
      if (name.empty()) name = lastName;
      facts.kernels.push_back({name.str(), offset(tokens[0]), offset(name), offset(token)});
      return index;
    }
    if (parentheses == 0) {
      if (token[0] == '<' || token[0] == '>') angles += token.count('<') - token.count('>');
      if (angles == 0 && isName(token)) lastName = token;
      const bool isAttribute = lastName.starts_with("__") && lastName.ends_with("__");
      if (angles == 0 && token == "(" && !isAttribute) name = lastName;
    }
    parentheses += (token == "(") - (token == ")");
  }
  return tokens.size();
}

/// Edits a copy of the text, from the back to the front so that offsets stay right.
class Respelling {
 public:
  explicit Respelling(StringRef text) : text_(text) {}

  /// Joins `<< <` or `>> >`, however it is spaced, and moves the blanks behind it.
  void joinChevrons(Token first, Token last) {
    std::string joined(first.begin(), last.end());
    std::ranges::stable_partition(joined, [&](char c) { return c == first[0]; });
    edits_.push_back({StringRef(first.begin(), joined.size()), joined});
  }

  /// Doubles each `%` that starts a register's name and not an operand such as `%0` or `%r0`.
  void escapeRegisters(Token literal) {
    for (StringRef rest = literal; rest.size() > 2; rest = rest.drop_front()) {
      if (rest.starts_with("%%")) {
        rest = rest.drop_front();
      } else if (rest[0] == '%' && isName(rest.drop_front()) && !llvm::isDigit(rest[2])) {
        edits_.push_back({rest.take_front(), "%%"});
      }
    }
  }

  /// Puts a comma where an operand such as `"r"(a)` is followed directly by the next one.
  void separateOperands(ArrayRef<Token> operands) {
    int depth = 1;
    for (; operands.size() > 1 && depth > 0; operands = operands.drop_front()) {
      depth += (operands[0] == "(") - (operands[0] == ")");
      if (depth != 1 || operands[0] != ")" || !operands[1].starts_with("\"")) continue;
      edits_.push_back({StringRef(operands[0].end(), *operands[0].end() == ' ' ? 1 : 0), ","});
    }
  }

  std::string result() {
    std::ranges::sort(edits_, std::greater(), [](const Edit& edit) { return edit.range.begin(); });
    std::string copy = text_.str();
    for (const Edit& edit : edits_) {
      copy.replace(edit.range.begin() - text_.begin(), edit.range.size(), edit.replacement);
    }
    return copy;
  }

 private:
  struct Edit {
    StringRef range;
    std::string replacement;
  };
  StringRef text_;
  std::vector<Edit> edits_;
};

/// How many tokens at the front spell three of `chevron`; 0 if they do not.
std::size_t tripleLength(ArrayRef<Token> tokens, char chevron) {
  std::size_t count = 0;
  for (const auto& [index, token] : llvm::enumerate(tokens.take_front(3))) {
    if (token.count(chevron) != token.size()) return 0;
    count += token.size();
    if (count >= 3) return count == 3 ? index + 1 : 0;
  }
  return 0;
}

void respell(ArrayRef<Token> tokens, Respelling& respelling) {
  bool inLaunch = false;
  for (Token previous; !tokens.empty(); previous = tokens.consume_front()) {
    const Token token = tokens.front();
    if (token == "asm" || token == "__asm__" || token == "__asm") {
      const auto head = tokens.take_until([](Token t) { return t[0] == ':' || t == ")"; });
      if (head.size() == tokens.size() || tokens[head.size()] == ")") continue;
      for (const Token part : head) {
        if (part.starts_with("\"")) respelling.escapeRegisters(part);
      }
      respelling.separateOperands(tokens.drop_front(head.size()));
      tokens = tokens.drop_front(head.size() - 1);
    } else if (const std::size_t length = tripleLength(tokens, inLaunch ? '>' : '<')) {
      const bool closesLaunch = length < tokens.size() && tokens[length] == "(";
      if (inLaunch ? !closesLaunch : previous == "operator") continue;
      if (length > 1) respelling.joinChevrons(token, tokens[length - 1]);
      tokens = tokens.drop_front(length - 1);
      inLaunch = !inLaunch;
    } else if (token == ";") {
      inLaunch = false;
    }
  }
}

}  // namespace

SourceFacts scanSource(StringRef text) {
  const Tokens tokens = tokenise(text);
  SourceFacts facts;
  for (const std::vector<Token>& directive : tokens.directives) scanDirective(directive, facts);
  scanOpening(tokens, facts);
  for (ArrayRef<Token> rest = tokens.code; rest.size() > 2; rest = rest.drop_front()) {
    facts.declaresTextureReference |= rest[0] == "texture" && rest[1] == "<";
    facts.usesConcepts |= rest[0] == ">" && (rest[1] == "concept" || rest[1] == "requires");
    if (rest[0] == "__global__") rest = rest.drop_front(scanKernel(text, rest, facts) - 1);
  }
  return facts;
}

bool usesAnyOf(StringRef text, const std::set<std::string>& names) {
  const auto occurs = [&](const std::string& name) { return text.contains(name); };
  const auto isOne = [&](Token token) { return isName(token) && names.contains(token.str()); };
  return llvm::any_of(names, occurs) && llvm::any_of(tokenise(text).code, isOne);
}

std::set<std::string> namesAmong(StringRef text, const std::set<std::string>& names) {
  Tokens tokens = tokenise(text);
  tokens.directives.push_back(std::move(tokens.code));
  std::set<std::string> found;
  for (const std::vector<Token>& line : tokens.directives) {
    for (const Token token : line) {
      if (isName(token) && names.contains(token.str())) found.insert(token.str());
    }
  }
  return found;
}

std::string respellForClang(StringRef text) {
  if (!text.contains("asm") && !text.contains("<<") && !text.contains("< <")) return text.str();
  const Tokens tokens = tokenise(text);
  Respelling respelling(text);
  respell(tokens.code, respelling);
  for (const std::vector<Token>& directive : tokens.directives) respell(directive, respelling);
  return respelling.result();
}

}  // namespace crl
