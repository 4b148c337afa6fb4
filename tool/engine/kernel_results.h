#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <set>
#include <vector>

#include "model/kernel_report.h"

namespace crl {

/// All that the analysis of one kernel yields.
struct KernelResult {
  std::string key;  ///< Changes with anything that the rest depends on.
  KernelReport report;
  std::set<Location> reached;  ///< The functions whose stores the report accounts for.
  std::set<Location> emitted;  ///< Those that were compiled for the executor.
};

/// Lets the analysis of an edited unit pass over the kernels that the edit has not touched.
struct KernelResults {
  /// Changes with the code that a kernel depends on, given where it and its launches are written.
  llvm::function_ref<std::string(llvm::ArrayRef<Location>)> digestOfCode;
  llvm::ArrayRef<KernelResult> earlier;
  std::vector<KernelResult> kept;  ///< For the next edit.
  bool usedEarlier = false;
};

}  // namespace crl
