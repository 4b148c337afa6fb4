#pragma once

#include <cstddef>
#include <cstdint>

// The prover's budgets that a user can run into. They count work, never time, so that every machine
// reaches the same verdicts. docs/limits.md says what happens past each. A constant that only tunes
// one heuristic stands beside its use.

namespace crl::limits {

// Building the model of a launch. These keep generated or endless code from taking all of the time
// and memory. A step is one expression or statement run.
inline constexpr std::size_t kSteps = 2'000'000;
/// Where no instantiation prunes its branches.
inline constexpr std::size_t kStepsInTemplate = 40'000;
inline constexpr std::size_t kStepsOnHost = 400'000;  ///< From one entry point.
inline constexpr std::size_t kTerms = 1'500'000;
inline constexpr std::size_t kAccesses = 40'000;
/// Terms built or looked up for one launch, each counted with its operands.
inline constexpr std::size_t kTermWork = 60'000'000;
/// The interpreter recurses, so these two keep it within its stack.
inline constexpr std::size_t kCallDepth = 48;
inline constexpr std::size_t kNesting = 600;  ///< Of expressions and statements, across calls.

// All launches of one kernel, over its instantiations in a unit.
inline constexpr std::size_t kLaunchesPerKernel = 2048;
/// Terms built, and `kWorkPerStep` for each step.
inline constexpr std::size_t kWorkPerKernel = 1'500'000'000;
inline constexpr std::size_t kWorkPerStep = 4;
/// Each has spent a whole budget, and the next launch is likely to do the same.
inline constexpr std::size_t kTooLargeLaunchesPerKernel = 4;

// A launcher that other units call. Each chain of calls that leads to it is one more run of it.
inline constexpr std::size_t kCallsAcrossUnits = 4;  ///< In one chain.
inline constexpr std::size_t kCallChainsAcrossUnits = 64;

// Race queries.
inline constexpr std::size_t kPairsPerKernel = 200'000;  ///< They grow as the square of accesses.
/// Of a loop that only an argument bounds. A fault in an index shows long before.
inline constexpr std::int64_t kIterationsInWitness = 32;
/// Terms built to ask whether one thread's signals hold back another.
inline constexpr std::size_t kWorkPerSyncChain = 100'000;
/// For each pairing of threads. The rest is kept for the stores that need no such chain.
inline constexpr std::size_t kWorkOnSyncChains = kTermWork / 16;
/// Each write costs a query, and a word of a protocol has only a handful.
inline constexpr std::size_t kWritesOfWord = 48;
/// Each wait brings further threads into a query, and the solver gives up on many more.
inline constexpr int kWaitsPerSyncChain = 64;

// The solver. Its work is counted in rows of linear systems visited, and a typical proof takes
// under 1,000.
inline constexpr std::size_t kAtomsPerQuery = 600;
inline constexpr long kWorkPerQuery = 200'000;
inline constexpr long kLeastWorkPerQuery = 6'000;
/// Each time that a kernel has spent this much in vain, its queries get an eighth of what they did.
inline constexpr long kWastedWorkBeforeThrottling = 800'000;
inline constexpr long kWorkPerLaunch = 20'000'000;
/// Of adding lemmas to one query, which need not come to an end.
inline constexpr unsigned kSolverRounds = 32;
/// The queries of one kernel are alike, and Z3's failures are the costliest.
inline constexpr int kZ3FailuresPerKernel = 1;
inline constexpr unsigned kZ3WorkPerCheck = 60'000;  ///< In Z3's resource units.

/// The search for races between streams proves nothing, so it may stop anywhere.
namespace streams {

inline constexpr std::size_t kStepsPerEntry = 150'000;
inline constexpr std::size_t kStepsPerUnit = 600'000;
/// A header may offer managed memory or streams to all, and few take them. Its users get only so
/// much to show that they do.
inline constexpr std::size_t kTrialStepsPerEntry = 3'000;
inline constexpr std::size_t kTrialStepsPerUnit = 9'000;
/// A kernel that takes more is too large to be asked about many times.
inline constexpr std::size_t kStepsInKernel = 100'000;
/// Iterations of a loop that a trace holds. Four wrap around a ring of three buffers.
inline constexpr std::int64_t kTripsOfUnknownLoop = 4;
inline constexpr std::int64_t kTripsOfConstantLoop = 16;
/// They are compared in pairs.
inline constexpr std::size_t kOperationsPerTrace = 1500;
/// Each unrolled loop and each check makes the paths longer, and every step on them dearer.
inline constexpr std::size_t kTermWorkOnTrace = 3'000'000;
inline constexpr std::size_t kTermWorkOnOrder = 2'000'000;
inline constexpr int kQueriesPerUnit = 600;
/// For one pair of statements. The first iterations of a loop show what the later ones would.
inline constexpr int kQueriesPerPair = 24;

}  // namespace streams
}  // namespace crl::limits
