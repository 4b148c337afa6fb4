#pragma once

#include <string>
#include <vector>

#include "model/lint_result.h"
#include "model/unit_summary.h"

namespace crl {

/// A kernel that stands in the text of a file, but that the parse did not yield.
struct UnseenKernel {
  std::string name;
  Location location;
  unsigned firstLine = 0;  ///< Of its declarator.
  unsigned lastLine = 0;
  bool isInactive = false;  ///< An `#if` left it out; otherwise an error did.
  std::string cause;
  std::string remedy;
};

/// What a worker hands back for one unit.
struct UnitOutcome {
  FileReport file;
  std::vector<KernelReport> kernels;
  std::vector<UnseenKernel> unseen;
  std::vector<std::string> filesRead;      ///< The real paths of those that are not system headers.
  std::vector<Location> withLostLaunches;  ///< Kernels that host code with errors may launch.
  bool isProse = false;  ///< The file failed since it is text with no code, such as a licence.
  UnitSummary summary;
  std::string kernelResults;  ///< For the worker that gets this unit after an edit.
};

inline UnitOutcome failedOutcome(const std::string& path, const std::string& cause) {
  return {{path, FileStatus::Failed, {{{path}, cause, ""}}}, {}, {}, {}};
}

/// Whether the report is about the kernel that is written at this place.
inline bool covers(const KernelReport& report, const UnseenKernel& kernel) {
  return report.location.file == kernel.location.file && report.location.line >= kernel.firstLine &&
         report.location.line <= kernel.lastLine;
}

}  // namespace crl
