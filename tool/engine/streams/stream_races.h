#pragma once

// Finds races between launches, copies and the host: two operations that touch the same bytes of a
// buffer, of which one writes, and that no stream, event or wait orders.
//
// It runs one thread of the host symbolically into a trace of operations (tracer.h), takes the
// bytes that each kernel touches from its model (footprints.h), and follows happens-before along
// the trace by the CUDA runtime's rules for streams and events (stream_order.h). The solver then
// looks for a byte that two unordered operations share.
//
// It only searches, and its silence proves nothing. It misses races across units or threads of the
// host, behind a call that it does not follow, and past the budgets of `limits::streams`.

#include "frontend/census/census.h"
#include "frontend/source/parsed_unit.h"
#include "model/kernel_report.h"

namespace crl {

/// Adds the unit's `stream-race` findings to the reports of its kernels. One in which no kernel
/// takes part gets a report for the host's function.
void addStreamRaces(const ParsedUnit& unit, const Census& census,
                    std::vector<KernelReport>& reports);

}  // namespace crl
