#pragma once

#include <clang/AST/Expr.h>

#include "frontend/thread/buffer_states.h"
#include "frontend/thread/operand.h"
#include "model/kernel_model.h"

namespace crl {

struct FunctorCalls;

/// A launch as the host code shows it, in the terms of the host's run.
struct Launch {
  const clang::FunctionDecl* kernel = nullptr;
  const clang::Expr* call = nullptr;
  Value grid;  ///< A dim3.
  Value block;
  std::vector<Value> arguments;
  Term path;  ///< What holds whenever it is reached.

  enum Standing : std::uint8_t {
    kSeen,
    kOpen,      ///< One that is seen too, but with the arguments that other units may pass.
    kPossible,  ///< Its kernel is one of those that a pointer may lead to.
  };
  Standing standing = kSeen;
  /// The program passes its launcher values that were not followed, and others stand in for them.
  bool hasStandIns = false;
  std::vector<BufferStart> starts;  ///< How it finds the buffers that the host has touched.
  std::optional<Location> origin;   ///< The call in another unit that its values come from.
  Operand stream;                   ///< Has no value where the launch is not queued, as in a graph.
  bool mayStartEarly = false;       ///< It is a programmatic dependent launch.
  std::optional<Dim3> cluster;      ///< Where an attribute gives it constant extents.
  /// Set where a library runs `kernel` as a functor. `arguments` are then the values of its inputs.
  std::shared_ptr<const FunctorCalls> functor;
};

}  // namespace crl
