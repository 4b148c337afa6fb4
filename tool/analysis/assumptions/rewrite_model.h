#pragma once

#include "model/kernel_model.h"

namespace crl {

/// Rewrites every term of the model but the loads that stores depend on.
void rewriteModel(KernelModel& model, llvm::function_ref<Term(Term)> rewrite);

/// Replaces each forwarded load by the value that was stored.
void resolveForwardedLoads(KernelModel& model);

}  // namespace crl
