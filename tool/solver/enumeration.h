#pragma once

#include <optional>

#include "model/logic.h"

namespace crl {

/// Tries every value of the variables of an equation in `condition` that twiddles bits. Returns
/// the cases, each fixing those variables, that the rest of `condition` does not rule out. None if
/// there is no such equation, or if it has too many values or solutions.
std::optional<Terms> enumerateSolutions(Term condition);

}  // namespace crl
