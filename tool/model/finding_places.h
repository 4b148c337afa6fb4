#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include "model/finding.h"

// A finding on a store in a small helper stands on the call of that helper. Its `via` then goes on
// past that call, and ends with the store.

namespace crl {

inline bool standsOnCall(const Finding& finding) {
  return !finding.via.empty() &&
         llvm::is_contained(llvm::ArrayRef(finding.via).drop_back(), finding.location);
}

/// Or the barrier.
inline const Location& storeOf(const Finding& finding) {
  return standsOnCall(finding) ? finding.via.back() : finding.location;
}

/// From the kernel down to the store.
inline llvm::ArrayRef<Location> callsOf(const Finding& finding) {
  return llvm::ArrayRef(finding.via).drop_back(standsOnCall(finding) ? 1 : 0);
}

}  // namespace crl
