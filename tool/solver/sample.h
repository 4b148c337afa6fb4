#pragma once

#include <optional>

#include "model/logic.h"
#include "solver/valuation.h"

namespace crl {

/// Values that meet `condition`, with most variables at `size`. They are found by trial, which is
/// quick on the chains of products and quotients that host code ties its arguments with. None
/// proves nothing.
std::optional<Valuation> sampleNear(Term condition, std::int64_t size, int trials = 300);
/// The same, with a size for each variable.
std::optional<Valuation> sampleNear(Term condition, llvm::function_ref<std::int64_t(Term)> sizeOf,
                                    int trials);

}  // namespace crl
