#pragma once

#include <cstddef>

// Budgets count work, never time, so that every machine reaches the same verdicts.
// docs/limits.md lists them.

namespace crl::limits {

inline constexpr std::size_t kSteps = 2'000'000;  ///< Expressions and statements run, per kernel.
/// Where no instantiation prunes its branches.
inline constexpr std::size_t kStepsInTemplate = 40'000;
inline constexpr std::size_t kStepsOnHost = 400'000;  ///< From one entry point.
inline constexpr std::size_t kTerms = 1'500'000;
inline constexpr std::size_t kCallDepth = 48;
inline constexpr std::size_t kNesting = 600;  ///< Of expressions and statements, across calls.
inline constexpr std::size_t kLaunchesPerKernel = 2048;  ///< Over all its instantiations in a unit.
/// Over those launches: terms built, and four for each expression or statement run.
inline constexpr std::size_t kWorkPerKernel = 1'500'000'000;
inline constexpr std::size_t kTooLargeLaunchesPerKernel = 4;
inline constexpr std::size_t kAccesses = 40'000;
/// Terms built or looked up for one launch, each counted with its operands.
inline constexpr std::size_t kTermWork = 60'000'000;
/// Terms built to ask whether one thread's signals hold back another.
inline constexpr std::size_t kWorkPerSyncChain = 100'000;
/// For each pairing of threads. The rest is kept for the stores that need no hand-off.
inline constexpr std::size_t kWorkOnSyncChains = kTermWork / 16;
/// Each write costs a query, and a word of a protocol has only a handful.
inline constexpr std::size_t kWritesOfWord = 48;
/// Each wait brings further threads into a query, and the solver gives up on many more.
inline constexpr int kWaitsPerSyncChain = 64;
inline constexpr std::size_t kAtomsPerQuery = 600;
inline constexpr std::size_t kPairsPerKernel = 200'000;

// The solver's work is counted in rows of linear systems visited.
inline constexpr long kWorkPerQuery = 200'000;
inline constexpr long kLeastWorkPerQuery = 6'000;
/// Each time that a kernel has spent this much in vain, its queries get an eighth of what they did.
inline constexpr long kWastedWorkBeforeHaste = 800'000;
inline constexpr long kWorkPerLaunch = 20'000'000;
inline constexpr unsigned kSolverRounds = 32;
inline constexpr int kZ3FailuresPerKernel = 1;
inline constexpr unsigned kZ3WorkPerCheck = 60'000;  ///< In Z3's resource units.

}  // namespace crl::limits
