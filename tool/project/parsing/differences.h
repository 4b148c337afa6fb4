#pragma once

#include <map>

#include "model/location.h"
#include "project/parsing/architecture_tests.h"

namespace crl {

/// What in a unit differs between its targets, as far as its text shows without a parse. It errs
/// towards a difference.
class Differences {
 public:
  /// `names` may be null where no file tests the architecture. With `isOneBuild`, all targets share
  /// `__CUDA_ARCH_LIST__`.
  Differences(const NameGraph* names, bool isOneBuild);
  /// For `names` that lack some functions' bodies, which only the host may still run.
  Differences(const NameGraph& names, const Differences& whole);

  /// What the kernel or functor that is written there depends on.
  const ArchitectureTests& ofKernelAt(const Location& location);
  /// The same for all of them, under any `#if`.
  llvm::ArrayRef<ArchitectureTests> ofEachKernel() const { return ofEachKernel_; }
  /// What the host code that leads to launches depends on, within one build.
  const ArchitectureTests& ofLaunches() const { return ofLaunches_; }
  /// What it depends on between builds.
  const ArchitectureTests& ofHostBuilds() const { return ofHostBuilds_; }
  /// What the order of the launches depends on between builds, though no kernel does.
  const ArchitectureTests& ofStreams() const { return ofStreams_; }
  /// What anything depends on, such as whether the unit compiles.
  const ArchitectureTests& ofAll() const { return ofAll_; }

  /// Whether a kernel, or a function on the device, may launch a kernel of this name.
  bool isLaunchedOnDevice(llvm::StringRef kernel) const;

 private:
  using Nodes = NameGraph::Nodes;

  void findTests(const Differences* whole);
  ArchitectureTests testsOf(const Nodes& nodes) const;
  ArchitectureTests ofDependentLaunches() const;
  ArchitectureTests ofKernel(Nodes kernel) const;

  bool isOneBuild_;
  const NameGraph* graph_;
  std::map<unsigned, ArchitectureTests> ownTests_;  ///< By node.
  Nodes unnamed_;
  std::vector<ArchitectureTests> ofEachKernel_;
  ArchitectureTests ofLaunches_;
  ArchitectureTests ofTemplateArguments_;
  ArchitectureTests ofHostBuilds_;
  ArchitectureTests ofStreams_;
  ArchitectureTests ofAll_;
  std::map<Location, ArchitectureTests> byLocation_;
};

}  // namespace crl
