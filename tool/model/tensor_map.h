#pragma once

#include <cstdint>

namespace crl {

/// A tensor map is opaque. Where the host's call is in sight, its first word is this plus the bytes
/// of its box.
inline constexpr std::int64_t kTensorMapTag = std::int64_t{0x7e45} << 32;

}  // namespace crl
