#include "project/scanning/respelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "project/scanning/tokens.h"

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// A text with none of these needs no edit.
constexpr StringRef kSigns[] = {"asm", "<<", "< <", "template", "extern", "__NVCC__"};

/// Collects edits to a text. None moves a line.
class Editor {
 public:
  explicit Editor(StringRef text) : text_(text) {}

  void replace(StringRef range, StringRef text) { edits_.push_back({range, text.str()}); }
  void insertBefore(Token token, StringRef text) { replace(token.take_front(0), text); }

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

  Respelling result() {
    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return edit.range.begin(); });
    Respelling respelling;
    const char* next = text_.begin();
    for (const Edit& edit : edits_) {
      if (edit.range.begin() < next) continue;  // Within an earlier edit.
      respelling.text.append(next, edit.range.begin()).append(edit.replacement);
      for (std::size_t added = edit.replacement.size() - edit.range.size(); added > 0; --added)
        respelling.insertions.push_back(respelling.text.size() - added);
      next = edit.range.end();
    }
    respelling.text.append(next, text_.end());
    return respelling;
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

/// Whether the tokens start with `name<a, b>(c`, in a way that no comparison is written.
bool startsTemplateCall(ArrayRef<Token> tokens) {
  // In tokens. It keeps the scan linear where `<` is only a comparison.
  constexpr std::size_t kLongestArguments = 64;
  if (tokens.size() < 2 || !isName(tokens[0]) || tokens[1] != "<" || tokens[0] == "operator")
    return false;
  int angles = 0;
  int parentheses = 0;
  bool hasComma = false;
  for (std::size_t i = 1; i + 2 < std::min(tokens.size(), kLongestArguments); ++i) {
    const Token token = tokens[i];
    parentheses += (token == "(") - (token == ")");
    if (parentheses < 0) return false;
    if (parentheses > 0 || token == ")") continue;
    hasComma |= token == ",";
    if (token == "<" || token == ">" || token == ">>") {
      angles += token == "<" ? 1 : -static_cast<int>(token.size());
    } else if (!llvm::isAlnum(token[0]) && !isName(token) &&
               !llvm::is_contained({",", "::", "+", "-", "*", "/", "%", "!"}, token)) {
      return false;
    }
    if (angles > 0) continue;
    const bool isTight =
        tokens[0].end() == tokens[1].begin() && token.end() == tokens[i + 1].begin();
    // Clang itself recovers from `name<a>()`.
    return angles == 0 && tokens[i + 1] == "(" && tokens[i + 2] != ")" && (isTight || !hasComma);
  }
  return false;
}

/// nvcc reads `Type<N>::name<M>(x)` as a call. With no `template`, Clang takes it for comparisons.
void addTemplateKeywords(ArrayRef<Token> tokens, Editor& editor) {
  llvm::StringSet<> types;  // Those that may depend on a template's parameters.
  bool inDeclarator = false;
  tokens = tokens.drop_until([](Token token) { return token == "template"; });
  for (Token previous; tokens.size() > 1; previous = tokens.consume_front()) {
    const Token token = tokens[0];
    if (token == "typename" || token == "class" || token == "using") types.insert(tokens[1]);
    const auto isAccess = [](Token t) { return t == "::" || t == "." || t == "->"; };
    if ((token == "template" && !isAccess(previous)) || token == "friend") inDeclarator = true;
    if (token == "{" || token == ";") inDeclarator = false;
    if (!inDeclarator && isAccess(token) &&
        (token != "::" || previous.ends_with(">") || types.contains(previous)) &&
        startsTemplateCall(tokens.drop_front())) {
      editor.insertBefore(tokens[1], "template ");
    }
  }
}

/// The Toolkit's headers must not see `__NVCC__`, so the user's test Clang's own macro in its
/// place. A file that knows that macro has a branch for Clang already.
void passTestsForNvcc(ArrayRef<std::vector<Token>> directives, Editor& editor) {
  constexpr StringRef kClang = "__CUDA__";
  if (llvm::any_of(directives, [&](auto& words) { return llvm::is_contained(words, kClang); }))
    return;
  for (const std::vector<Token>& words : directives) {
    if (words.empty() || !(words[0].starts_with("if") || words[0].starts_with("elif"))) continue;
    for (const Token word : words) {
      if (word == "__NVCC__") editor.replace(word, kClang);
    }
  }
}

void respell(ArrayRef<Token> tokens, Editor& editor) {
  bool inLaunch = false;
  int nesting = 0;  // Within the launch's configuration.
  for (Token previous; !tokens.empty(); previous = tokens.consume_front()) {
    const Token token = tokens.front();
    if (token == "asm" || token == "__asm__" || token == "__asm") {
      const auto head = tokens.take_until([](Token t) { return t[0] == ':' || t == ")"; });
      if (head.size() == tokens.size() || tokens[head.size()] == ")") continue;
      for (const Token part : head) {
        if (part.starts_with("\"")) editor.escapeRegisters(part);
      }
      editor.separateOperands(tokens.drop_front(head.size()));
      tokens = tokens.drop_front(head.size() - 1);
    } else if (const std::size_t length = tripleLength(tokens, inLaunch ? '>' : '<')) {
      const bool closesLaunch = length < tokens.size() && tokens[length] == "(";
      if (inLaunch ? !closesLaunch : previous == "operator") continue;
      if (length > 1) editor.joinChevrons(token, tokens[length - 1]);
      tokens = tokens.drop_front(length - 1);
      inLaunch = !inLaunch;
      nesting = 0;
    } else if (token == ";") {
      inLaunch = false;
    } else if (inLaunch) {
      if (token == "{" && nesting == 0 && (previous == "," || previous.ends_with("<")))
        editor.insertBefore(token, "dim3");
      nesting += (token == "(" || token == "{") - (token == ")" || token == "}");
    } else if (previous == "extern" && token.starts_with("\"") && tokens.size() > 1 &&
               isName(tokens[1]) && token.end() == tokens[1].begin()) {
      editor.insertBefore(tokens[1], " ");
    }
  }
}

}  // namespace

Respelling respellForClang(StringRef text) {
  const auto occurs = [&](StringRef sign) { return text.contains(sign); };
  if (llvm::none_of(kSigns, occurs)) return {text.str()};
  const Tokens tokens = tokenise(text);
  Editor editor(text);
  respell(tokens.code, editor);
  for (const std::vector<Token>& directive : tokens.directives) respell(directive, editor);
  addTemplateKeywords(tokens.code, editor);
  passTestsForNvcc(tokens.directives, editor);
  return editor.result();
}

}  // namespace crl
