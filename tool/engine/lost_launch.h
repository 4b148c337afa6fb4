#pragma once

#include "model/conflict.h"
#include "model/kernel_report.h"

// What launches that are not in plain sight add to the report on the `known` ones. Each result is
// to be merged with `known`.

namespace crl {

/// For a launch that may not exist: no finding, but each store that `open` alone lists or fails to
/// clear is undecided.
KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known,
                        const std::string& reason);

/// The same for a launch that an error has dropped. If that may race, the kernel is unchecked.
KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known);

/// For a launch whose arguments are left open: the stores that `open` alone lists, with their
/// findings.
KernelReport newStoresOf(KernelReport open, const KernelReport& known);

/// For a launch with values that the program shows, but that were not followed: takes back the
/// proofs that assume them to be sensible. `report` holds the stores of `verdict`, in its order.
/// Returns those stores.
std::vector<const StoreReport*> doubtAssumedLaunch(KernelReport& report,
                                                   const KernelVerdict& verdict,
                                                   const KernelModel& model);

/// Whether `model` has a store that `known` does not list.
bool hasNewStore(const KernelModel& model, const KernelReport& known);

}  // namespace crl
