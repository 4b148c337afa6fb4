#pragma once

#include "engine/kernel_results.h"
#include "frontend/lowering/host_launches.h"

namespace crl {

/// The launches of a unit, by the instances of the device's pass. The host may have read the unit
/// in a pass of its own.
class LaunchesInSight {
 public:
  LaunchesInSight(const ParsedUnit& unit, const Census& hostCensus,
                  llvm::ArrayRef<ForeignCall> calls)
      : unit_(unit), host_(unit.hostPass != nullptr ? *unit.hostPass : unit, hostCensus, calls) {}

  const HostLaunches& host() const { return host_; }
  /// Null for an instance that the host's pass lacks.
  const clang::FunctionDecl* onHost(const clang::FunctionDecl& instance) const {
    return unit_.hostPass != nullptr ? unit_.onHost(instance) : &instance;
  }
  std::vector<const Launch*> of(const clang::FunctionDecl& instance,
                                Launch::Standing standing) const;
  /// The key of a kernel's result. Other kernels bear on it only through the state in which they
  /// leave its buffers.
  std::string keyOf(const Kernel& kernel, const KernelResults& results) const;

 private:
  const ParsedUnit& unit_;
  HostLaunches host_;
};

}  // namespace crl
