#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/finding.h"

namespace crl {

/// A store is identified by its location together with the calls that lead to it.
struct StoreReport {
  Location location;
  std::vector<Location> via;
  StoreClass storeClass = StoreClass::Undecided;
  std::string text;    ///< The stored-to expression as written.
  std::string reason;  ///< Why it is undecided, or the assumptions behind its class.
};

enum class KernelStatus : std::uint8_t { Analysed, Partial, Skipped };

/// What kept a kernel's code from being checked, beyond single stores that stay undecided.
enum class Loss : std::uint8_t {
  None,
  Inactive,    ///< An `#if` leaves out its body.
  Limit,       ///< It is too large, or has a construct that voids all verdicts.
  ParseError,  ///< In its code, or in a launch that a race would rest on.
};

/// The verdicts on one kernel. A kernel is identified by its name and location, so all
/// instantiations of a template share one report.
struct KernelReport {
  std::string name;
  Location location;
  KernelStatus status = KernelStatus::Analysed;
  std::string reason;  ///< What was lost, unless the status is `Analysed`.
  /// How much the verdicts rest on. A report with more evidence replaces one with less.
  /// `Uncalled` is for a device function that no kernel of its unit calls.
  enum class Evidence : std::uint8_t { Uncalled, TemplateOnly, Assumed, Launched };
  Evidence evidence = Evidence::Assumed;
  std::vector<std::string> assumptions;
  std::vector<StoreReport> stores;
  std::vector<Finding> findings;
  std::vector<std::string> models;  ///< One for each launch, printed, where they are asked for.
  std::vector<std::string> runs;    ///< The launches that the executor ran, in words.
  std::vector<Note> disagreements;  ///< Proved stores on which a run found a conflict.
  Loss loss = Loss::None;           ///< `reason` says more.
  /// Stated facts that the code contradicts, or that name what the kernel lacks, each at its place
  /// in the project file. They fail the run.
  std::vector<Note> faultyFacts;
};

/// Folds the reports of each kernel, from any launches, instantiations and units, into one. An
/// uncalled function keeps only the stores that no kernel lists.
/// The result is sorted, and does not depend on the order of `reports`.
std::vector<KernelReport> mergeKernelReports(std::vector<KernelReport> reports);

}  // namespace crl
