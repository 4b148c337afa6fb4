#pragma once

#include <cstddef>

// Budgets count work, never time, so that every machine reaches the same verdicts.
// docs/limits.md lists them.

namespace crl::limits {

inline constexpr std::size_t kSteps = 2'000'000;  ///< Expressions and statements run, per kernel.
inline constexpr std::size_t kTerms = 1'500'000;
inline constexpr std::size_t kCallDepth = 48;
inline constexpr std::size_t kNesting = 600;  ///< Of expressions and statements, across calls.
inline constexpr std::size_t kLaunchesPerKernel = 1024;  ///< Over all its instantiations in a unit.
inline constexpr long kEliminationWorkPerCheck = 60'000;  ///< In rows visited.
inline constexpr unsigned kZ3QueriesPerKernel = 4;
inline constexpr unsigned kSolverWorkPerCheck = 60'000;  ///< In Z3's resource units.
inline constexpr std::size_t kPairsPerKernel = 200'000;
inline constexpr unsigned kSolverRounds = 32;
inline constexpr std::size_t kSolverChecksPerKernel = 6000;

}  // namespace crl::limits
