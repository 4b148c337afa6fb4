#pragma once

#include "frontend/interpreter/launch.h"
#include "frontend/lowering/launch_facts.h"
#include "frontend/thread/symbolic_thread.h"
#include "model/analysis_options.h"

namespace crl {

struct KernelInputs {
  std::vector<Value> arguments;
  std::vector<Definition> definitions;
  /// For its parameters and its buffers' addresses, what they are in the host's run.
  std::vector<Definition> origins;
  std::shared_ptr<const FunctorCalls> functor;  ///< That of the launch, with the device's values.
  std::string signature;  ///< Equal for launches that give the kernel the same inputs.
  bool departsFromStatedShape = false;  ///< The launch shows another one.
};

/// Sets the shape, the ids and the facts of `device`'s model, from what the user states and from
/// `launch`, which may be null.
KernelInputs importLaunch(SymbolicThread& device, const clang::FunctionDecl& kernel,
                          const SymbolicThread& host, const Launch* launch,
                          const StatedShape& stated);

}  // namespace crl
