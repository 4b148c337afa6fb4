#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <vector>
#include "project/recovery/causes.h"
#include "project/workers/unit_outcome.h"

namespace crl {

/// The kernels that stand in the user's `files`, and that have none of the `reports`.
std::vector<UnseenKernel> findUnseenKernels(const Causes& causes,
                                            const std::map<std::string, clang::FileID>& files,
                                            llvm::ArrayRef<KernelReport> reports);

}  // namespace crl
