// The only host code that talks to the GPU. A failing CUDA call throws std::runtime_error.
#pragma once

#include <stdexcept>
#include <string>

#include "check.h"
#include "detectors.h"

namespace crl::checks {

/// The machine has no GPU, or no driver for one.
struct NoGpu : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Machine {
  std::string gpu;
  int computeCapability = 0;  ///< 90 for 9.0.
  std::string driver;
  std::string nvcc;
};

/// Describes the first visible GPU, or throws NoGpu.
Machine findMachine();

/// Launches the experiment until kRequiredTrials have counted, or twice as many have been tried.
Tally measureOnGpu(const Experiment& experiment);

}  // namespace crl::checks
