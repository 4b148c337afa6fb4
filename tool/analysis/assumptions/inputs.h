#pragma once

#include "model/kernel_model.h"

// What the facts show of the sizes that a kernel is given.

namespace crl {

/// A scalar that all threads share and that the kernel does not compute: an argument, a member of
/// one, or a value in memory that it never writes.
bool isUniformInput(Term atom);

/// The formula by which the host computes a dimension or an argument, or null.
Term definitionOf(const KernelModel& model, Term input);

/// The constants among which the host chooses `input`, as the 0 of `isBroadcast ? 0 : pitch`.
llvm::SmallVector<std::int64_t, 2> valuesShownFor(const KernelModel& model, Term input);
/// The condition under which the host chooses one of them.
Term hasShownValue(const KernelModel& model, Term input);

}  // namespace crl
