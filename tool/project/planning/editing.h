#pragma once

#include "project/planning/plan.h"
#include "project/setup/request.h"

namespace crl {

/// Keeps the files that are being edited out of what is precompiled, and cuts the plan down to the
/// request's focus.
void fitToEditing(Plan& plan, const LintRequest& request);

}  // namespace crl
