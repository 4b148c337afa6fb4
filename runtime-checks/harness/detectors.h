// Counts the anomalies in the records that a launch left.
#pragma once

#include <cstddef>
#include <cstdint>

#include "check.h"

namespace crl::checks {

struct Tally {
  std::uint64_t trials = 0;
  std::uint64_t anomalies = 0;
};

Tally inspect(const Oracle& oracle, const unsigned char* records, std::size_t count);

}  // namespace crl::checks
