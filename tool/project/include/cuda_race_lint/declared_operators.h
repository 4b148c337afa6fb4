// Where a declared operator fits one operand better and a built-in one the other, nvcc calls the
// declared one. The parser reads such an `a % b` as `a % declared % b`. An operator in a macro or a
// template may get other operands too, so the usual meaning comes first.
#pragma once
#pragma clang system_header

namespace __cuda_race_lint {

struct Declared {};
/// A form of a higher rank is preferred.
template <int kRank>
struct Rank : Rank<kRank - 1> {};
template <>
struct Rank<0> {};
template <class T>
struct LeftOperand {
  T&& value;
};

#define CUDA_RACE_LINT_FORM(name, rank, ...)                               \
  template <class L, class R>                                              \
  constexpr auto name(L&& l, R&& r, Rank<rank>) -> decltype(__VA_ARGS__) { \
    return __VA_ARGS__;                                                    \
  }
#define CUDA_RACE_LINT_OPERATOR(op, name)                    \
  CUDA_RACE_LINT_FORM(name, 2, (L&&)l op(R&&) r)             \
  CUDA_RACE_LINT_FORM(name, 1, operator op((L&&)l, (R&&)r))  \
  CUDA_RACE_LINT_FORM(name, 0, ((L&&)l).operator op((R&&)r)) \
  template <class L>                                         \
  constexpr LeftOperand<L> operator op(L&& l, Declared) {    \
    return {(L&&)l};                                         \
  }                                                          \
  template <class L, class R>                                \
  constexpr auto operator op(LeftOperand<L> l, R&& r)        \
      ->decltype(name((L&&)l.value, (R&&)r, Rank<2>())) {    \
    return name((L&&)l.value, (R&&)r, Rank<2>());            \
  }
CUDA_RACE_LINT_OPERATOR(+, __add)
CUDA_RACE_LINT_OPERATOR(-, __subtract)
CUDA_RACE_LINT_OPERATOR(*, __multiply)
CUDA_RACE_LINT_OPERATOR(/, __divide)
CUDA_RACE_LINT_OPERATOR(%, __remainder)
CUDA_RACE_LINT_OPERATOR(<, __less)
CUDA_RACE_LINT_OPERATOR(<=, __lessOrEqual)
CUDA_RACE_LINT_OPERATOR(>, __greater)
CUDA_RACE_LINT_OPERATOR(>=, __greaterOrEqual)
CUDA_RACE_LINT_OPERATOR(==, __equal)
CUDA_RACE_LINT_OPERATOR(!=, __unequal)
#undef CUDA_RACE_LINT_OPERATOR
#undef CUDA_RACE_LINT_FORM

}  // namespace __cuda_race_lint

constexpr __cuda_race_lint::Declared __cuda_race_lint_declared{};
