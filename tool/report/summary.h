#pragma once

#include "report/report.h"

namespace crl {

struct SummaryLine {
  std::string subject;
  std::vector<std::string> parts;
};

/// What was read and what was left out; then the tallies of kernels, stores and findings.
std::vector<SummaryLine> summaryOf(const Report& report);

}  // namespace crl
