#include "property/expressions.h"

#include <algorithm>
#include <bit>

namespace crl::test {
namespace {

using enum Operator;

constexpr Number kLargestOperand = 1 << 14;

template <typename Function>
Range overCorners(Range a, Range b, Function f) {
  const auto corners = {f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)};
  return {std::min(corners), std::max(corners)};
}

Range rangeOfBits(Operator op, Range a, Range b) {
  if (op == BitAnd && b.low >= 0) return {0, b.high};
  const auto largest = static_cast<std::uint64_t>(std::max({a.high, b.high, -a.low, -b.low}));
  const auto limit = static_cast<Number>(std::bit_ceil(largest + 1));
  return {a.low < 0 || b.low < 0 ? -limit : 0, limit - 1};
}

Range rangeOf(Operator op, Range a, Range b) {
  switch (op) {
    case Add:
      return overCorners(a, b, std::plus());
    case Subtract:
      return overCorners(a, b, std::minus());
    case Multiply:
      return overCorners(a, b, std::multiplies());
    case Divide:
      return overCorners(a, b, std::divides());
    case Remainder:
      return {std::clamp<Number>(a.low, 1 - b.high, 0), std::clamp<Number>(a.high, 0, b.high - 1)};
    case ShiftLeft:
      return {a.low << b.low, a.high << b.high};
    case ShiftRight:
      return overCorners(a, b, [](Number x, Number y) { return x >> y; });
    case BitAnd:
    case BitOr:
    case BitXor:
      return rangeOfBits(op, a, b);
    case Minimum:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Maximum:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Choose:
      return {std::min(a.low, b.low), std::max(a.high, b.high)};
    case LowByte:
      return {0, 255};
    default:
      return {0, 1};
  }
}

Expression node(Operator op, std::vector<Expression> operands) {
  Expression result{.op = op, .operands = std::move(operands)};
  for (const Expression& operand : result.operands) {
    result.uniformity = std::max(result.uniformity, operand.uniformity);
  }
  result.range =
      rangeOf(op, result.operands[op == Choose ? 1 : 0].range, result.operands.back().range);
  return result;
}

}  // namespace

Expression constant(Number value) { return {.value = value, .range = {value, value}}; }

Expression fitted(Expression expression, Range allowed) {
  if (expression.range.low >= allowed.low && expression.range.high <= allowed.high) {
    return expression;
  }
  const Number base = std::max<Number>(allowed.low, 0);
  const Number low = expression.range.low;
  if (low < 0) expression = node(Add, {expression, constant(-low)});
  if (expression.range.high + base > allowed.high) {
    expression = node(Remainder, {expression, constant(allowed.high - base + 1)});
  }
  return base == 0 ? expression : node(Add, {expression, constant(base)});
}

Expression combine(Operator op, std::vector<Expression> operands) {
  for (Expression& operand : operands) {
    operand = fitted(operand, {-kLargestOperand, kLargestOperand});
  }
  if (op == Divide || op == Remainder) operands[1] = fitted(operands[1], {1, kLargestOperand});
  if (op == ShiftLeft || op == ShiftRight) operands[1] = fitted(operands[1], {0, 7});
  if (op == ShiftLeft || op == Input) operands[0] = fitted(operands[0], {0, kLargestOperand});
  return node(op, std::move(operands));
}

}  // namespace crl::test
