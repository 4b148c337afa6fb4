#pragma once

#include "model/kernel_model.h"

namespace crl {

/// A condition on a thread's ids and the arguments that holds wherever the result of `read` has a
/// bearing on a store, a synchronisation or another thread. It follows the result through the
/// terms of the model, and so through assignments, calls and loops.
Term whereResultMatters(const KernelModel& model, const Access& read);

}  // namespace crl
