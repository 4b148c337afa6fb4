#pragma once

#include <array>
#include <cstdint>

namespace crl {

using Dim3 = std::array<std::int64_t, 3>;

inline constexpr std::int64_t kWarpSize = 32;
inline constexpr std::int64_t kLargestBlock = 1024;
inline constexpr std::int64_t kPointerSize = 8;

}  // namespace crl
