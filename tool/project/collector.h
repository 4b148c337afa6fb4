#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/planning/plan.h"
#include "project/workers/unit_outcome.h"

namespace crl {

/// Gathers the outcomes of the units into the result, in a way that does not depend on their order.
class Collector {
 public:
  explicit Collector(const Plan& plan) : plan_(plan) {}

  void add(const Unit& unit, UnitOutcome outcome);
  LintResult finish();

 private:
  FileReport& fileReport(const std::string& path);
  void keepDoubtsOfLostLaunches(std::vector<KernelReport>& kernels);
  bool isWanted(const std::string& file, const Unit& unit) const;
  bool trimToRequested(KernelReport& kernel) const;

  const Plan& plan_;
  std::map<std::string, FileReport> files_;
  std::vector<KernelReport> kernels_;
  /// The reports of units in which errors have taken all launches of the kernel.
  std::vector<KernelReport> withoutTheirLaunches_;
  /// With the first unit that missed each.
  std::map<std::pair<Location, bool>, std::pair<std::string, UnseenKernel>> unseen_;
};

}  // namespace crl
