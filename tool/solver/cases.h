#pragma once

#include "model/logic.h"
#include "solver/query.h"

namespace crl {

/// Conditions of which one holds wherever `query` does. They fix one variable that
/// makes it non-linear and has few values: an exponent, or a size that is a power of two. Empty if
/// there is no such variable.
Terms casesOf(const Query& query);

}  // namespace crl
