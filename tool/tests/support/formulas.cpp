#include "support/formulas.h"

#include <cmath>

#include "model/arithmetic.h"
#include "model/logic.h"

namespace crl::test {
namespace {

using Number = std::int64_t;

Number roundedDown(Number a, Number b) {
  return static_cast<Number>(std::floor(static_cast<double>(a) / static_cast<double>(b)));
}

Number leftOver(Number a, Number b) { return a - roundedDown(a, b) * b; }

template <typename Function>
Formula made(Term term, const Formula& a, const std::string& sign, const Formula& b, Function f) {
  Formula result{term, a.values, "(" + a.text + " " + sign + " " + b.text + ")"};
  for (std::size_t i = 0; i < a.values.size(); ++i) result.values[i] = f(a.values[i], b.values[i]);
  return result;
}

Formula sum(const Formula& a, const Formula& b) {
  return made(a.term + b.term, a, "+", b, std::plus());
}

Formula product(const Formula& a, const Formula& b) {
  return made(a.term * b.term, a, "*", b, std::multiplies());
}

Formula modulo(const Formula& a, const Formula& b) {
  return made(mod(a.term, b.term), a, "mod", b, leftOver);
}

}  // namespace

Formulas::Formulas(std::uint64_t seed, bool linear) : random_(seed), linear_(linear) {
  const std::array<Number, 3> sizes = {random_.pick({4, 8, 9}), random_.between(2, 5),
                                       random_.between(2, 4)};
  Number stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Number low = random_.pick({0, 0, 0, 1, 6, -3});
    Formula& variable = variables.at(axis);
    variable.text = std::string(1, static_cast<char>('x' + axis));
    variable.term =
        pool.variable({Role::ThreadIdx, variable.text, {low, low + sizes.at(axis) - 1}});
    for (Number point = 0; point < sizes[0] * sizes[1] * sizes[2]; ++point) {
      variable.values.push_back(low + point / stride % sizes.at(axis));
    }
    stride *= sizes.at(axis);
  }
}

Formula Formulas::constant(Number value) {
  return {pool.constant(value), std::vector(variables[0].values.size(), value),
          std::to_string(value)};
}

Formula Formulas::fitted(const Formula& formula, Interval allowed) {
  const auto [low, high] = std::ranges::minmax(formula.values);
  if (Interval{low, high}.within(allowed)) return formula;
  if (high - low <= allowed.high - allowed.low) return sum(formula, constant(allowed.low - low));
  return sum(modulo(formula, constant(allowed.high - allowed.low + 1)), constant(allowed.low));
}

Formula Formulas::number(int depth) {
  const auto small = [&] {
    return constant(random_.pick({1, 2, 2, 3, 4, 4, 5, 8, 12, -1, -4, -7}));
  };
  if (depth == 0 || random_.percent(10)) return variables.at(random_.between(0, 2));
  const Formula a = number(depth - 1);
  const Formula b = random_.percent(50) ? small() : number(depth - 1);
  switch (random_.between(0, linear_ ? 5 : 11)) {
    case 0:
      return sum(a, b);
    case 1:
      return made(differenceOrRemainder(a.term, b.term), a, "-", b, std::minus());
    case 2:
    case 3:
      return sum(product(a, small()), b);
    case 4:
      return random_.percent(50) ? made(minimum(a.term, b.term), a, "min", b, std::ranges::min)
                                 : made(maximum(a.term, b.term), a, "max", b, std::ranges::max);
    case 5: {
      const Formula test = condition(depth - 1);
      Formula chosen{ite(test.term, a.term, b.term), a.values,
                     "(" + test.text + " ? " + a.text + " : " + b.text + ")"};
      for (std::size_t i = 0; i < a.values.size(); ++i) {
        if (test.values[i] == 0) chosen.values[i] = b.values[i];
      }
      return chosen;
    }
    default:
      return nonLinear(fitted(a, {-1000, 1000}), fitted(b, {-1000, 1000}));
  }
}

Formula Formulas::nonLinear(const Formula& a, const Formula& b) {
  switch (random_.between(0, 9)) {
    case 0:
      return product(a, b);
    case 1:
    case 2: {
      const Formula divisor = fitted(b, {1, 64});
      return made(div(a.term, divisor.term), a, "div", divisor, roundedDown);
    }
    case 3:
    case 4:
      return modulo(a, fitted(b, {1, 64}));
    case 5:
      return made(bitAnd(a.term, b.term), a, "&", b, std::bit_and());
    case 6:
      return made(bitOr(a.term, b.term), a, "|", b, std::bit_or());
    case 7:
      return made(bitXor(a.term, b.term), a, "^", b, std::bit_xor());
    case 8: {
      const Formula places = fitted(b, {0, 7});
      return made(a.term * pow2(places.term), a, "<<", places,
                  [](Number x, Number y) { return x << y; });
    }
    default:
      return sum(a, condition(0));
  }
}

Formula Formulas::condition(int depth) {
  if (depth > 0 && random_.percent(45)) {
    const Formula a = condition(depth - 1);
    const Formula b = random_.percent(10) ? a : condition(depth - 1);
    switch (random_.between(0, 3)) {
      case 0:
        return made(a.term || b.term, a, "or", b, std::logical_or());
      case 1:
        return made(implies(a.term, b.term), a, "implies", b, std::less_equal());
      default:
        return made(a.term && b.term, a, "and", b, std::logical_and());
    }
  }
  const Formula a = number(depth);
  const Formula b = random_.percent(50) ? constant(random_.pick(a.values) + random_.between(-1, 1))
                                        : number(depth);
  switch (random_.between(0, 4)) {
    case 0:
      return made(le(a.term, b.term), a, "<=", b, std::less_equal());
    case 1:
      return made(lt(a.term, b.term), a, "<", b, std::less());
    case 2:
      return made(ne(a.term, b.term), a, "!=", b, std::not_equal_to());
    default:
      return made(eq(a.term, b.term), a, "==", b, std::equal_to());
  }
}

}  // namespace crl::test
