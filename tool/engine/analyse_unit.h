#pragma once

#include <vector>

#include "engine/helper_uses.h"
#include "engine/kernel_results.h"
#include "frontend/source/parsed_unit.h"
#include "model/analysis_options.h"
#include "model/kernel_report.h"
#include "model/unit_summary.h"

namespace crl {

/// What the analysis of a unit is given and asked for when it is part of a larger run.
struct UnitRequest {
  llvm::ArrayRef<ForeignCall> calls;  ///< Those that other units make of this one.
  UnitSummary* summary = nullptr;     ///< Gets what they are to know of it.
  KernelResults* results = nullptr;
  HelperUses* helpers = nullptr;  ///< Is added to.
  enum Streams : std::uint8_t {
    kNoStreams,
    kStreamsOfWantedKernels,
    kAllStreams,  ///< A kernel that races between streams is then wanted too.
  };
  Streams streams = kStreamsOfWantedKernels;
};

/// Analyses every wanted kernel that is defined outside the system headers.
std::vector<KernelReport> analyseUnit(const ParsedUnit& unit, const AnalysisOptions& options,
                                      const UnitRequest& request = {});

}  // namespace crl
