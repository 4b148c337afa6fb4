#include "project/respelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "project/tokens.h"

namespace crl {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// Collects edits to a text. None grows it by more than one byte, or moves a line.
class Editor {
 public:
  explicit Editor(StringRef text) : text_(text) {}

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
      if (edit.replacement.size() > edit.range.size())
        respelling.insertions.push_back(respelling.text.size() - 1);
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

void respell(ArrayRef<Token> tokens, Editor& editor) {
  bool inLaunch = false;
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
    } else if (token == ";") {
      inLaunch = false;
    }
  }
}

}  // namespace

Respelling respellForClang(StringRef text) {
  if (!text.contains("asm") && !text.contains("<<") && !text.contains("< <")) return {text.str()};
  const Tokens tokens = tokenise(text);
  Editor editor(text);
  respell(tokens.code, editor);
  for (const std::vector<Token>& directive : tokens.directives) respell(directive, editor);
  return editor.result();
}

}  // namespace crl
