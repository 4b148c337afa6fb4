#pragma once

#include "executor/gpu/limits.h"
#include "executor/search/search.h"

// What several steps of the search have in common.

namespace crl::executor {

/// The first is a multiple of usual tiles. The others follow where the kernel rejects it.
inline constexpr std::int64_t kUsualSize = 64;
inline constexpr std::int64_t kOtherSizes[] = {256, 32, 1024, 4, 1};
/// All sizes behind a branch get each of these, before any is changed at random.
inline constexpr std::int64_t kExtremes[] = {1024, 1};
/// Small numbers, so that an index which is loaded from memory stays near the others.
inline constexpr MemoryFill kUsualContents{MemoryFill::kRandom, 63};
/// Offsets of segments that are neither empty nor single.
inline constexpr MemoryFill kRisingContents{MemoryFill::kSorted, 3, 1};
/// The fewest that can show a race between blocks.
inline constexpr std::int64_t kFirstClusters = 2;
/// Runs that are spent on a kernel that rejects its arguments, and on a branch that is not taken.
inline constexpr int kAttemptsAtValidLaunch = 16;
inline constexpr int kAttemptsAtOneBranch = 32;
/// A size is multiplied by this, up to so many times, to make a short loop longer.
inline constexpr std::int64_t kGrowth = 8;
inline constexpr int kGrowthSteps = 3;
/// How much longer a variant of a run may be, where that run is long itself.
inline constexpr std::int64_t kWorkGrowth = 3;

inline bool waitsForBlocks(const Trial& trial) {
  return trial.outcome.ending == RunOutcome::kStuck && !trial.outcome.divergence &&
         !trial.sample.hasAllBlocks && trial.choice.clusters < limits::kThreads;
}

inline void setSizes(LaunchChoice& choice, const LaunchSpace& space, std::int64_t size) {
  choice.inputs.clear();
  for (const Input& input : space.inputs())
    choice.inputs.push_back(input.kind == Input::kSize ? size : input.usual);
  choice.contents.scale = std::min(size - 1, kUsualContents.scale);
}

/// At least half of it.
inline bool doesAsMuch(const Trial& trial, const Trial& other) {
  return llvm::count(trial.outcome.reached, true) * 2 >= llvm::count(other.outcome.reached, true);
}

}  // namespace crl::executor
