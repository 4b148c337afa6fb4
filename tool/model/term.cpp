#include "model/term.h"

#include <array>

namespace crl {

std::string toString(Term term) {
  static constexpr std::array kNames = {"",       "",    "",     "product", "div",   "mod",
                                        "bitand", "xor", "pow2", "ite",     "least", "le0",
                                        "eq0",    "ne0", "and",  "or"};
  // Terms share their parts, so the text of a large one can be exponentially long.
  constexpr unsigned kLongest = 400;
  if (term.is(Op::Constant)) return std::to_string(term->value);
  if (term->size > kLongest) return "#" + std::to_string(term->age);
  std::string parts;
  for (std::size_t i = 0; i < term->operands.size(); ++i) {
    if (i > 0) parts += term.is(Op::Sum) ? " + " : ", ";
    if (term.is(Op::Sum) && term->coefficients[i] != 1) {
      parts += std::to_string(term->coefficients[i]) + "*";
    }
    parts += toString(term[i]);
  }
  if (term.is(Op::Sum))
    return term->value == 0 ? parts : parts + " + " + std::to_string(term->value);
  const std::string name =
      term.is(Op::Apply) ? term->symbol->name : kNames[static_cast<std::size_t>(term->op)];
  return parts.empty() ? name : name + "(" + parts + ")";
}

}  // namespace crl
