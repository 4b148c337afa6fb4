#pragma once

#include <cstdint>

namespace crl::executor {

/// What a value depends on: the flags below, and a bit for each argument that the launch leaves
/// open.
using Taint = std::uint64_t;

inline constexpr Taint kThreadId = 1U << 0U;
inline constexpr Taint kBlockId = 1U << 1U;
inline constexpr Taint kData = 1U << 2U;        ///< Invented contents of memory,
inline constexpr Taint kThreadData = 1U << 3U;  ///< which each thread loads for itself,
inline constexpr Taint kBlockData = 1U << 4U;   ///< or each block.
inline constexpr Taint kVague = 1U << 5U;       ///< A stand-in for a value that is not computed.
inline constexpr Taint kTicket = 1U << 6U;      ///< What an atomic update returned.
inline constexpr Taint kPointer = 1U << 7U;     ///< A pointer argument, which might also be null.
inline constexpr Taint kOverrun = 1U << 8U;     ///< A subscript or a shift beyond its range.
inline constexpr unsigned kFirstArgumentBit = 9;

inline constexpr Taint kAnyData = kData | kThreadData | kBlockData;
inline constexpr Taint kArguments = ~Taint{0} << kFirstArgumentBit;
/// Those that a branch passes on to all that runs under it.
inline constexpr Taint kImplicit = kAnyData | kVague | kTicket;

/// Arguments beyond the last bit share the earlier ones.
constexpr Taint argumentBit(unsigned index) {
  return Taint{1} << (kFirstArgumentBit + index % (64 - kFirstArgumentBit));
}

struct Word {
  std::uint64_t bits = 0;
  Taint taint = 0;
};

}  // namespace crl::executor
