// Every check, under the rule that it is evidence for.
#pragma once

#include <string>
#include <vector>

#include "harness/check.h"

namespace crl::checks {

struct RuleCheck {
  std::string rule;
  Check check;
};

const std::vector<RuleCheck>& catalogue();

/// Throws std::out_of_range if no check has that name.
const RuleCheck& findCheck(const std::string& name);

}  // namespace crl::checks
