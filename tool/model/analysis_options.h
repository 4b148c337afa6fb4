#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/gpu.h"

namespace crl {

/// A launch shape that the user states. It overrules what the host code shows.
struct StatedShape {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
};

struct AnalysisOptions {
  StatedShape shape;                                ///< For every kernel.
  std::map<std::string, StatedShape> kernelShapes;  ///< By the kernel's name; overrules `shape`.
  bool dumpsModels = false;
  bool audits = false;  ///< The executor runs proved stores too.
};

}  // namespace crl
