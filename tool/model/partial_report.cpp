#include "model/partial_report.h"

namespace crl {

void markUnseenCode(KernelReport& report, const std::string& reason, Loss loss) {
  if (report.status == KernelStatus::Analysed) report.status = KernelStatus::Partial;
  if (loss >= report.loss) {
    report.loss = loss;
    report.reason = reason;
  }
  for (StoreReport& store : report.stores) {
    if (store.storeClass >= StoreClass::Undecided) continue;
    store.storeClass = StoreClass::Undecided;
    store.reason = reason;
  }
}

}  // namespace crl
