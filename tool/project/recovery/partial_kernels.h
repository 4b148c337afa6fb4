#pragma once

#include <vector>
#include "model/kernel_report.h"
#include "project/recovery/causes.h"

namespace crl {

/// Marks each kernel that reaches code which an error has broken, or whose body an `#if` empties.
void markPartialKernels(const Causes& causes, std::vector<KernelReport>& reports);

/// Whether the report was marked for the second reason.
bool isEmptied(const KernelReport& report);

}  // namespace crl
