#pragma once

#include <set>

#include "model/location.h"

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace crl {

/// nvcc, like GCC, counts a `void*` in bytes, and Clang has no option for that. So where a parse
/// has failed at such an operator, the next one gets an operand of the prelude's after it, whose
/// overloads do the arithmetic: `p + n` is read as `p + bytes + n`. The text stays as it is.
void countInBytes(const clang::Token& token, const std::set<Location>& operators,
                  clang::Preprocessor& preprocessor);

}  // namespace crl
