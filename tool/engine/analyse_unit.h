#pragma once

#include <vector>

#include "engine/kernel_results.h"
#include "frontend/source/parsed_unit.h"
#include "model/analysis_options.h"
#include "model/kernel_report.h"
#include "model/unit_summary.h"

namespace crl {

/// Analyses every kernel that is defined outside the system headers. `calls` are those that other
/// units make of this one. `summary`, if set, gets what they are to know of it.
std::vector<KernelReport> analyseUnit(const ParsedUnit& unit, const AnalysisOptions& options,
                                      llvm::ArrayRef<ForeignCall> calls = {},
                                      UnitSummary* summary = nullptr,
                                      KernelResults* results = nullptr);

}  // namespace crl
