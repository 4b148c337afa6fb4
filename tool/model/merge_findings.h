#pragma once

#include <vector>

#include "model/finding.h"

namespace crl {

/// Makes one finding of those that share a rule, a level and a cause, and names the other places in
/// its notes. They share a cause if they stand at one place, through whichever calls and kernels,
/// or if one fact would clear them. They must be in the order of their places, which it keeps. It
/// is the last step before a report.
void mergeByCause(std::vector<Finding>& findings);

}  // namespace crl
