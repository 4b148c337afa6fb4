// A skipped barrier pairs the wrong arrivals. A thread that has returned holds nobody up.
//
// Only whole warps skip a barrier here. Each then reaches another one or exits, and the hardware
// counts both as arriving, so none of these kernels can hang.
#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

constexpr unsigned kHalf = kRacers / 2;

struct Exchange {
  unsigned seen, value;
};

// The upper warps skip the first barrier, so their second one is released by the others' first.
__global__ void skipThenMeet(Exchange* slots) {
  Exchange& slot = slots[Warps::trial()];
  if (Warps::racer() < kHalf) {
    __syncthreads();  // expect: divergent-barrier
    __nanosleep(200);
  }
  if (Warps::racer() == 0) slot.value = kMessage;
  __syncthreads();
  if (Warps::racer() == kHalf) slot.seen = slot.value;
}

__global__ void unevenLoopThenMeet(Exchange* slots) {
  Exchange& slot = slots[Warps::trial()];
  for (unsigned item = Warps::racer(); item < kRacers + kHalf; item += kRacers) {
    __syncthreads();  // expect: divergent-barrier
    __nanosleep(200);
  }
  if (Warps::racer() == 0) slot.value = kMessage;
  __syncthreads();
  if (Warps::racer() == kHalf) slot.seen = slot.value;
}

__global__ void wholeBlocksSkipThenMeet(Exchange* slots) {
  Exchange& slot = slots[Warps::trial()];
  if (blockIdx.x < kHalf) {
    __syncthreads();
    if (Warps::racer() < kHalf) __nanosleep(200);
  }
  if (Warps::racer() == 0) slot.value = kMessage;
  __syncthreads();
  if (Warps::racer() == kHalf) slot.seen = slot.value;
}

__global__ void skipThenExit(Exchange* slots) {
  Exchange& slot = slots[Warps::trial()];
  if (Warps::racer() < kHalf) {
    if (Warps::racer() == kHalf - 1) slot.value = kMessage;
    __syncthreads();  // expect: divergent-barrier
    if (Warps::racer() == 0) slot.seen = slot.value;
  }
}

__global__ void returnEarly(Exchange* slots) {
  if (threadIdx.x >= kThreads / 2 + 10) return;  // Part of one warp, and all of the later ones.
  Exchange& slot = slots[Warps::trial()];
  if (Warps::racer() == kHalf - 1) slot.value = kMessage;
  __syncthreads();
  if (Warps::racer() == 0) slot.seen = slot.value;
}

void launchSkipThenMeet(Exchange* slots) {
  skipThenMeet<<<dim3(kRacers, kRows), kThreads>>>(slots);
}
void launchUnevenLoop(Exchange* slots) {
  unevenLoopThenMeet<<<dim3(kRacers, kRows), kThreads>>>(slots);
}
void launchWholeBlocksSkip(Exchange* slots) {
  wholeBlocksSkipThenMeet<<<dim3(kRacers, kRows), kThreads>>>(slots);
}
void launchSkipThenExit(Exchange* slots) {
  skipThenExit<<<dim3(kRacers, kRows), kThreads>>>(slots);
}
void launchReturnEarly(Exchange* slots) { returnEarly<<<dim3(kRacers, kRows), kThreads>>>(slots); }

std::vector<Experiment> exchanged(void (*launch)(Exchange*)) {
  return only(Place::GlobalWarps, equals(kMessage), launch);
}

}  // namespace

std::vector<Check> divergentBarrierChecks() {
  const char* const skipped = "warps skip one of two barriers";
  const char* const uniform = "blocks skip one of two barriers";
  const char* const returned = "threads return before a barrier";
  return {
      {skipped, Claim::Harmful, uniform, exchanged(launchSkipThenMeet)},
      {"barrier in an uneven loop", Claim::Harmful, uniform, exchanged(launchUnevenLoop)},
      {uniform, Claim::Safe, skipped, exchanged(launchWholeBlocksSkip)},
      {"warps skip the only barrier", Claim::Unpromised, returned, exchanged(launchSkipThenExit)},
      {returned, Claim::Safe, skipped, exchanged(launchReturnEarly)},
  };
}

}  // namespace crl::checks
