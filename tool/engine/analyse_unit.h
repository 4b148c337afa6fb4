#pragma once

#include <vector>

#include "frontend/source/parsed_unit.h"
#include "model/analysis_options.h"
#include "model/kernel_report.h"

namespace crl {

/// Analyses every kernel that is defined outside the system headers.
std::vector<KernelReport> analyseUnit(const ParsedUnit& unit, const AnalysisOptions& options);

}  // namespace crl
