#pragma once

#include "model/conflict.h"

namespace crl {

/// Puts a conflict into words, by its rule. The kernel's name and a fix are left to the caller.
Finding findingOf(const Conflict& conflict, const KernelModel& model);

}  // namespace crl
