#include "engine/lost_launch.h"

#include <algorithm>

namespace crl {

KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known) {
  KernelReport doubts{.name = known.name,
                      .location = known.location,
                      .status = known.status,
                      .evidence = known.evidence};
  for (const StoreReport& store : open.stores) {
    const auto listed = std::ranges::find_if(known.stores, [&](const StoreReport& other) {
      return other.location == store.location && other.via == store.via;
    });
    if (listed != known.stores.end() &&
        (store.storeClass < StoreClass::Undecided || listed->storeClass >= StoreClass::Undecided)) {
      continue;
    }
    doubts.stores.push_back({store.location, store.via, StoreClass::Undecided, store.text,
                             "an error in host code may hide a launch of its kernel"});
  }
  return doubts;
}

}  // namespace crl
