#pragma once

#include "frontend/census/census.h"
#include "frontend/source/parsed_unit.h"
#include "model/kernel_report.h"

namespace crl {

/// Adds the unit's `stream-race` findings to the reports of its kernels. One in which no kernel
/// takes part gets a report for the host's function.
void addStreamRaces(const ParsedUnit& unit, const Census& census,
                    std::vector<KernelReport>& reports);

}  // namespace crl
