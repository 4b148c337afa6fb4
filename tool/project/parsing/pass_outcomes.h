#pragma once

#include <vector>

#include "project/parsing/differences.h"
#include "project/workers/unit_outcome.h"

namespace crl {

/// What one device pass found in the kernels that no earlier pass had seen alike.
struct PassOutcome {
  Architecture architecture;
  UnitOutcome outcome;
  Differences* differences;  ///< Tells which other architectures it stands for.
};

/// Gives each store its worst verdict on all the `architectures`. A finding that only some of them
/// have says which. There must be a pass.
UnitOutcome mergePasses(std::vector<PassOutcome> passes,
                        llvm::ArrayRef<Architecture> architectures);

}  // namespace crl
