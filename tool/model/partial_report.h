#pragma once

#include <string>

#include "model/kernel_report.h"

namespace crl {

/// Records that some of the kernel's code went unseen. That code may meet any store, so each one
/// that was cleared becomes undecided.
void markUnseenCode(KernelReport& report, const std::string& reason, Loss loss = Loss::None);

}  // namespace crl
