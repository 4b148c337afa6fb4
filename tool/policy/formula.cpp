#include "policy/formula.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace crl {
namespace {

using llvm::StringRef;
using Kind = Formula::Kind;

/// Bounds the depth of the tree, and so of each recursion over it.
constexpr std::size_t kLongestText = 500;
/// The analysis multiplies them in 64 bits.
constexpr std::int64_t kLargestNumber = std::int64_t{1} << 40;

struct Operator {
  StringRef spelling;
  int precedence;
  Kind kind;
  bool swaps = false;  ///< `a > b` is `b < a`.
};

/// A spelling comes before those that it starts with.
constexpr Operator kOperators[] = {
    {"||", 1, Kind::Or},
    {"&&", 2, Kind::And},
    {"&", 3, Kind::BitAnd},
    {"==", 4, Kind::Equal},
    {"!=", 4, Kind::NotEqual},
    {"<=", 5, Kind::LessOrEqual},
    {">=", 5, Kind::LessOrEqual, true},
    {"<", 5, Kind::Less},
    {">", 5, Kind::Less, true},
    {"+", 6, Kind::Add},
    {"-", 6, Kind::Subtract},
    {"*", 7, Kind::Multiply},
    {"/", 7, Kind::Divide},
    {"%", 7, Kind::Remainder},
};

bool isComparison(Kind kind) { return kind >= Kind::Less && kind <= Kind::NotEqual; }

class Parser {
 public:
  explicit Parser(StringRef text) : rest_(text.trim()) {}

  Formula expression(int leastPrecedence = 1) {
    Formula left = operand();
    for (bool hasCompared = false; error_.empty();) {
      const auto* next = llvm::find_if(
          kOperators, [&](const Operator& o) { return rest_.starts_with(o.spelling); });
      if (next == std::end(kOperators) || next->precedence < leastPrecedence) break;
      if (std::exchange(hasCompared, isComparison(next->kind)) && hasCompared)
        fail("expected '&&' between two comparisons");
      take(next->spelling);
      Formula right = expression(next->precedence + 1);
      if (next->kind == Kind::BitAnd && (isComparison(left.kind) || isComparison(right.kind)))
        fail("'&' needs parentheses in the comparison that ends");
      if ((next->kind == Kind::Divide || next->kind == Kind::Remainder) &&
          right.kind == Kind::Number && right.number == 0)
        fail("a division by zero ends");
      if (next->swaps) std::swap(left, right);
      left = {.kind = next->kind, .operands = {std::move(left), std::move(right)}};
    }
    return left;
  }

  std::string name() {
    std::string text = identifier();
    while (error_.empty()) {
      if (take(".")) {
        text += "." + identifier();
      } else if (take("[")) {
        text += "[" + std::to_string(number()) + "]";
        expect("]");
      } else {
        break;
      }
    }
    hasName = true;
    return text;
  }

  llvm::Error finish() {
    if (!rest_.empty()) fail("unexpected text");
    return error_.empty() ? llvm::Error::success() : llvm::createStringError(error_);
  }

  bool hasName = false;

 private:
  Formula operand() {
    if (!error_.empty()) return {};
    if (take("!")) return {.kind = Kind::Not, .operands = {operand()}};
    if (take("-")) return {.kind = Kind::Subtract, .operands = {Formula(), operand()}};
    if (take("(")) {
      Formula inner = expression();
      expect(")");
      return inner;
    }
    if (!rest_.empty() && llvm::isDigit(rest_.front())) return {.number = number()};
    return {.kind = Kind::Name, .name = name()};
  }

  StringRef word() const {
    return rest_.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  }

  std::string identifier() {
    const StringRef text = word();
    if (text.empty() || llvm::isDigit(text.front())) fail("expected a name");
    take(text);
    return text.str();
  }

  std::int64_t number() {
    std::int64_t value = 0;
    if (!llvm::to_integer(word().rtrim("uUlL"), value) || value > kLargestNumber)
      fail("expected a whole number up to 2^40");
    take(word());
    return value;
  }

  bool take(StringRef token) {
    if (!rest_.consume_front(token)) return false;
    rest_ = rest_.ltrim();
    return true;
  }

  void expect(StringRef token) {
    if (!take(token)) fail("expected '" + token.str() + "'");
  }

  void fail(const std::string& why) {
    if (error_.empty())
      error_ = why + (rest_.empty() ? " at the end" : " at '" + rest_.str() + "'");
  }

  StringRef rest_;
  std::string error_;
};

}  // namespace

llvm::Expected<Formula> parseCondition(StringRef text) {
  if (text.size() > kLongestText)
    return llvm::createStringError("the condition is too long; split it into several");
  Parser parser(text);
  Formula condition = parser.expression();
  if (llvm::Error error = parser.finish()) return error;
  if (!parser.hasName) return llvm::createStringError("the condition names no argument");
  return condition;
}

llvm::Expected<std::string> parseName(StringRef text) {
  Parser parser(text);
  std::string name = parser.name();
  if (llvm::Error error = parser.finish()) return error;
  return name;
}

}  // namespace crl
