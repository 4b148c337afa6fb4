#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

#include "model/location.h"

namespace crl {

/// Which of a unit's device functions its analysis has come to. Each is known by its place.
struct HelperUses {
  std::map<Location, Location> bodies;  ///< Of those that matter only where they are called.
  std::set<Location> used;
};

}  // namespace crl
