#pragma once

#include "project/recovery/parse_log.h"
#include "project/setup/unit.h"
#include "project/workers/unit_outcome.h"

namespace crl {

/// Adds to the reports on a unit's kernels all that its parse lost, with cause and remedy.
UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels);

/// The part of that which concerns the file: its missing headers and its errors.
std::vector<Problem> problemsOf(const Unit& unit, const ParseLog& log,
                                const clang::SourceManager& sources);

}  // namespace crl
