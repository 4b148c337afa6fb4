#pragma once

#include "property/kernel.h"

namespace crl::test {

Expression constant(Number value);

/// Works out the range. Operands are first brought into what the operator can take: no result
/// overflows, no divisor is below 1 and no shift is out of range.
Expression combine(Operator op, std::vector<Expression> operands);

/// `expression`, moved and wrapped only if it could leave `allowed`.
Expression fitted(Expression expression, Range allowed);

}  // namespace crl::test
