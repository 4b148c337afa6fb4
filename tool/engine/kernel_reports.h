#pragma once

#include "frontend/lowering/lower_kernel.h"
#include "model/conflict.h"
#include "model/kernel_report.h"

namespace crl {

/// Adds the verdicts on one launch to `report`, which already names the kernel.
void addVerdicts(KernelReport& report, const KernelVerdict& verdict, const KernelModel& model,
                 const KernelLowering& lowering, clang::ASTContext& context);

}  // namespace crl
