#pragma once

#include <cstdint>

// The executor's generic addresses. The top 16 bits name a region, so no overrun leads from one
// buffer into another.

namespace crl::executor {

using Address = std::uint64_t;

inline constexpr unsigned kRegionShift = 48;
enum Region : std::uint8_t { kNull, kShared, kLocal, kCode, kFirstBuffer };

constexpr unsigned regionOf(Address address) { return address >> kRegionShift; }
/// Lies in the middle, to leave room for negative offsets.
constexpr Address baseOf(unsigned region) {
  return Address{region} << kRegionShift | Address{1} << (kRegionShift - 1);
}
constexpr std::int64_t offsetOf(Address address) {
  return static_cast<std::int64_t>(address - baseOf(regionOf(address)));
}

/// As on the hardware, a 32-bit shared address has the block's rank in its cluster from here up.
inline constexpr unsigned kRankShift = 24;
/// Cooperative groups keeps its scratch space below the first variable.
inline constexpr std::int64_t kReservedSharedBytes = 512;
inline constexpr std::int64_t kFirstSharedVariable = 1024;

}  // namespace crl::executor
