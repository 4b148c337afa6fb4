#include "engine/lost_launch.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "engine/open_reasons.h"
#include "model/listed_stores.h"

namespace crl {

KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known,
                        const std::string& reason) {
  KernelReport doubts{.name = known.name,
                      .location = known.location,
                      .status = known.status,
                      .evidence = known.evidence,
                      .models = open.models};
  for (const StoreReport& store : open.stores) {
    const StoreReport* listed = storeAt(store, known);
    if (listed != nullptr &&
        (store.storeClass < StoreClass::Undecided || listed->storeClass >= StoreClass::Undecided)) {
      continue;
    }
    doubts.stores.push_back(
        {store.location, store.via, StoreClass::Undecided, store.text, withWayToSettle(reason)});
  }
  return doubts;
}

KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known) {
  KernelReport doubts =
      doubtsFrom(open, known, "an error in host code may hide a launch of its kernel");
  const auto races = [&](const StoreReport& store) {
    return storeAt(store, open)->storeClass > StoreClass::Undecided;
  };
  if (llvm::any_of(doubts.stores, races)) {
    doubts.status = KernelStatus::Partial;
    doubts.loss = Loss::ParseError;
    doubts.reason = "an error in host code may hide a launch in which it races";
  }
  return doubts;
}

KernelReport newStoresOf(KernelReport open, const KernelReport& known) {
  std::erase_if(open.stores, [&](const StoreReport& store) { return storeAt(store, known); });
  std::erase_if(open.findings, [&](const Finding& finding) { return !storeAt(finding, open); });
  if (open.stores.empty()) {
    open.assumptions.clear();
    open.reason.clear();
    open.loss = Loss::None;
  }
  if (open.reason.empty()) open.status = known.status;
  return open;
}

std::vector<const StoreReport*> doubtAssumedLaunch(KernelReport& report,
                                                   const KernelVerdict& verdict,
                                                   const KernelModel& model) {
  std::vector<const StoreReport*> doubted;
  for (auto [store, judged] : llvm::zip_equal(report.stores, verdict.stores)) {
    const auto isUsed = [&](Assumption name) {
      return model.assumptions.contains(name) || judged.assumptions.contains(name);
    };
    if (store.storeClass < StoreClass::Undecided &&
        llvm::any_of(
            std::array{Assumption::BlockSize, Assumption::UnusedDimension, Assumption::Layout},
            isUsed)) {
      store.storeClass = StoreClass::Undecided;
      doubted.push_back(&store);
      store.reason = "the values that its launcher is called with were not followed";
    }
  }
  return doubted;
}

bool hasNewStore(const KernelModel& model, const KernelReport& known) {
  return std::ranges::any_of(model.accesses, [&](const Access& access) {
    return access.writes && storeAt(model.sites[access.site], known) == nullptr;
  });
}

}  // namespace crl
