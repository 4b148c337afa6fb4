#pragma once

#include <cstdint>
#include <set>
#include <string_view>

namespace crl {

enum class Assumption : std::uint8_t {
  NoAlias,
  UnusedDimension,
  BlockSize,
  InBounds,
  Layout,
  SortedOffsets,
  DistinctSlots,
  StartsClear,
  UniqueTicket,
  MagicDivision,
  PowerOfTwoMask,
  MatrixSync,
};
using Assumptions = std::set<Assumption>;

std::string_view nameOf(Assumption assumption);

}  // namespace crl
