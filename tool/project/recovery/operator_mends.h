#pragma once

#include "project/recovery/parse_log.h"

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace crl {

/// nvcc takes some operands that Clang has no option for. So where a parse has failed at such an
/// operator, the next one gets an operand of the prelude's after it, whose overloads do what nvcc
/// does: `p + n` is read as `p + bytes + n`. The text stays as it is.
void mendOperator(const clang::Token& token, const OperatorMends& mends,
                  clang::Preprocessor& preprocessor);

}  // namespace crl
