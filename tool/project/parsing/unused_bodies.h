#pragma once

#include <map>
#include <string>

#include "engine/helper_uses.h"

namespace crl {

/// Each text that has the body of a helper which no engine has come to, with those bodies empty.
/// Every other word keeps its line and column. What such a body asks of the architecture cannot
/// bear on a kernel, until other code differs and leads there.
std::map<std::string, std::string> withoutUnusedBodies(
    const std::map<std::string, llvm::StringRef>& texts, const HelperUses& helpers);

}  // namespace crl
