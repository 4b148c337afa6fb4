#pragma once

#include "frontend/census/census.h"
#include "frontend/source/parsed_unit.h"
#include "model/kernel_report.h"
#include "model/unit_summary.h"

namespace crl {

/// What a unit offers to others and needs from them, given the `reports` on its kernels.
UnitSummary summariseExports(const Census& census, llvm::ArrayRef<KernelReport> reports);

/// The unit's calls of the `wanted` functions of other units. Its exports are the functions that
/// pass their own arguments on to those, and the wanted ones that it defines itself.
UnitSummary summariseCalls(const ParsedUnit& unit, llvm::ArrayRef<Export> wanted);

}  // namespace crl
