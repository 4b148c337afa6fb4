#pragma once

#include "frontend/lowering/launch.h"
#include "frontend/lowering/unit_index.h"
#include "frontend/machine/machine.h"

namespace crl {

/// The launches that running a unit's host code reaches.
class HostLaunches {
 public:
  HostLaunches(const ParsedUnit& unit, const UnitIndex& index);

  llvm::ArrayRef<Launch> of(const clang::FunctionDecl& instance) const;
  /// The machine that the launches' terms belong to.
  const Machine& machine() const { return machine_; }

 private:
  void runFrom(const clang::FunctionDecl& entry, llvm::function_ref<void(Launch)> found);

  const UnitIndex& index_;
  KernelModel model_;
  Machine machine_;
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<Launch>> launches_;
};

}  // namespace crl
