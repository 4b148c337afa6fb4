#pragma once

#include <algorithm>

#include "model/kernel_report.h"

namespace crl {

inline bool isUndecided(const StoreReport& store) {
  return store.storeClass == StoreClass::Undecided;
}

/// The store that a kernel's report lists for a finding, or for a store of another report; or null.
template <typename Place, typename Report>
auto* storeAt(const Place& place, Report& report) {
  const auto listed = std::ranges::find_if(report.stores, [&](const StoreReport& store) {
    return store.location == place.location && store.via == place.via;
  });
  return listed != report.stores.end() ? &*listed : nullptr;
}

}  // namespace crl
