#pragma once

#include <optional>

#include "model/logic.h"
#include "solver/valuation.h"

namespace crl {

/// Enough to try a few values for each of some dozens of arguments.
inline constexpr int kUsualTrials = 300;

/// Values that meet `condition`, with most variables at `size`. They are found by trial, which is
/// quick on the chains of products and quotients that host code ties its arguments with. None
/// proves nothing.
std::optional<Valuation> sampleNear(Term condition, std::int64_t size, int trials = kUsualTrials);
/// The same, with a size for each variable.
std::optional<Valuation> sampleNear(Term condition, llvm::function_ref<std::int64_t(Term)> sizeOf,
                                    int trials);

}  // namespace crl
