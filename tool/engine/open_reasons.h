#pragma once

#include <string>

namespace crl {

/// Why a store is undecided, followed by what its author can do to settle it, if anything.
std::string withWayToSettle(const std::string& reason);

}  // namespace crl
