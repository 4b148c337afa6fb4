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

#include <map>

#include "frontend/census/census.h"
#include "frontend/source/parsed_unit.h"
#include "model/kernel_report.h"

namespace crl {

/// By where each function is written, a report that has only its `stream-race` findings. A race
/// belongs to a kernel that takes part, or else to the host's function.
using StreamFindings = std::map<Location, KernelReport>;

/// `hostCensus` is that of the host's pass, or `census` again where the unit has none.
StreamFindings findStreamRaces(const ParsedUnit& unit, const Census& census,
                               const Census& hostCensus);

/// Findings whose function has no report yet are dropped, unless it `addsReports`.
void addStreamFindings(StreamFindings findings, bool addsReports,
                       std::vector<KernelReport>& reports);

}  // namespace crl
