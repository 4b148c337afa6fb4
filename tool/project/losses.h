#pragma once

#include "project/parse_log.h"
#include "project/unit.h"
#include "project/unit_outcome.h"

namespace crl {

/// Adds to the reports on a unit's kernels all that its parse lost, with cause and remedy.
UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels);

}  // namespace crl
