#pragma once

#include "executor/judgement.h"

namespace crl::executor {

/// Turns what a run has seen into findings, in the words of the rules.
class Witnesses {
 public:
  /// `model` is that of the launch.
  Witnesses(DeviceCode& code, const KernelModel& model) : code_(code), model_(model) {}

  /// `store` is where the report lists the access at fault.
  Finding findingOf(const ConfirmedRace& confirmed, const crl::Site& store);
  /// None if the barrier has no place in the user's code.
  std::optional<Finding> findingOfDivergence(const Trial& trial);
  /// "4 blocks of 128 threads, n = 64"
  static std::string describe(const Trial& trial);

 private:
  Finding word(const Conflict& conflict, std::vector<crl::Site> sites) const;
  /// As in "tile[3][1]".
  std::string elementAt(Address address, const Trial& trial) const;
  const Effect* effectAt(std::uint32_t site) const;
  /// Says it in the pipeline's own terms, if it is a pipeline's fault.
  void explainPipeline(const ConfirmedRace& confirmed, Finding& finding) const;

  DeviceCode& code_;
  const KernelModel& model_;
};

}  // namespace crl::executor
