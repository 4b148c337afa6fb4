#pragma once

#include <cstddef>
#include <cstdint>

// The executor's budgets. Work is counted in instructions run, so that every machine reaches the
// same verdicts. docs/limits.md says what happens past those that a user can run into. A constant
// that only tunes one heuristic stands beside its use.

namespace crl::executor::limits {

/// A run that may be tried again with smaller sizes stops here, and any other at the second.
inline constexpr std::int64_t kWorkPerTrial = 4'000'000;
inline constexpr std::int64_t kWorkPerRun = 32'000'000;
/// No search for further coverage starts once the runs of one launch have cost this much.
inline constexpr std::int64_t kWorkPerLaunch = 12'000'000;
/// A ring of stages has to go round twice, with hundreds of threads.
inline constexpr std::int64_t kWorkFactorOfPipelines = 4;
inline constexpr int kRunsPerLaunch = 96;
/// What it costs to choose a launch and set it up.
inline constexpr std::int64_t kWorkPerSample = 30'000;
inline constexpr std::int64_t kWorkPerFailedSample = 300'000;
/// Beyond the first, only those launches of a kernel run that may reach a new store, and beyond the
/// second none.
inline constexpr std::int64_t kWorkOnAllLaunches = 8'000'000;
inline constexpr std::int64_t kWorkPerKernel = 100'000'000;
/// Launches that do reach a new store count only against this.
inline constexpr std::int64_t kWorkPerFruitfulKernel = 600'000'000;
/// What an access, and an instruction of the emitted IR, cost in time, next to an instruction run.
inline constexpr std::int64_t kWorkPerAccess = 16;
inline constexpr std::int64_t kWorkPerEmittedInstruction = 1'000;
/// The same for bookkeeping that grows with the kernel or the launch.
inline constexpr std::int64_t kWorkPerLaneOfCollective = 4;
inline constexpr std::int64_t kRegistersPerWork = 4;
inline constexpr std::int64_t kClockEntriesPerWork = 8;
inline constexpr std::int64_t kSitesPerWork = 16;
inline constexpr std::int64_t kStackBytesPerWork = 16;

/// A cheap kernel runs on more blocks, until a run costs this much.
inline constexpr std::int64_t kWorkOnMoreBlocks = 600'000;
/// Enough for a grid that waits for all of its blocks, if it is small.
inline constexpr std::int64_t kThreads = 16'384;
/// A thread that has run this long lets the others go on.
inline constexpr std::int64_t kTimeSlice = 20'000;
/// How often waiting threads may try again while nothing changes: a bounded wait ends by then.
inline constexpr int kFutileRetries = 24;

inline constexpr std::size_t kCallDepth = 64;
inline constexpr std::size_t kStackBytes = 64 << 10;
/// Of one copy or fill.
inline constexpr std::uint64_t kCopiedBytes = 1 << 20;
/// As much as any GPU has.
inline constexpr std::int64_t kSharedBytes = 228 << 10;
inline constexpr std::size_t kBuffers = 60'000;
/// Sorted contents start again here, lest one of them bound an endless loop.
inline constexpr std::int64_t kSortedPeriod = 4096;
/// Calls are inlined up to so many instructions in one function, and in all. The rest stay calls.
inline constexpr std::size_t kInstructionsPerFunction = 30'000;
inline constexpr std::size_t kInlinedInstructions = 400'000;

}  // namespace crl::executor::limits
