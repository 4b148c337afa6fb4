// What litmus kernels are written with.
//
// Most are a *race*: a struct whose `race` function says what each of 32 racers does to the `Slot`
// that they share. The kernels here run it on a million zeroed slots at once, in each place.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <vector>

#include "check.h"
#include "marks.h"

namespace crl::checks {

constexpr unsigned kThreads = kRacers * kRacers;
constexpr unsigned kRows = kTrialsPerLaunch / kThreads;

struct Racer {
  unsigned id;
  /// Zero, but not to the compiler: adding it to an address keeps accesses from being merged.
  unsigned zero;
};

/// An integer with the racer's mark in every byte.
template <typename T>
__device__ T mark(Racer racer) {
  return static_cast<T>(0x0101010101010101ULL) * static_cast<T>(kFirstMark + racer.id * kMarkStep);
}

// Three ways to deal a grid of kRacers by kRows blocks, each of kThreads threads, into trials.

__device__ inline unsigned blockNumber() { return blockIdx.y * kRacers + blockIdx.x; }

struct Lanes {
  static __device__ unsigned racer() { return threadIdx.x % kRacers; }
  static __device__ unsigned trialInBlock() { return threadIdx.x / kRacers; }
  static __device__ unsigned trial() { return blockNumber() * kRacers + trialInBlock(); }
};

struct Warps {
  static __device__ unsigned racer() { return threadIdx.x / kRacers; }
  static __device__ unsigned trialInBlock() { return threadIdx.x % kRacers; }
  static __device__ unsigned trial() { return blockNumber() * kRacers + trialInBlock(); }
};

struct Blocks {
  static __device__ unsigned racer() { return blockIdx.x; }
  static __device__ unsigned trial() { return blockIdx.y * kThreads + threadIdx.x; }
};

template <typename Race, typename Racers>
__global__ void __launch_bounds__(kThreads)
    raceInGlobal(typename Race::Slot* slots, unsigned zero) {
  Race::race(slots[Racers::trial()], Racer{Racers::racer(), zero});
}

template <typename Race, typename Racers>
__global__ void __launch_bounds__(kThreads)
    raceInShared(typename Race::Slot* records, unsigned zero) {
  using Slot = typename Race::Slot;
  __shared__ Slot slots[kRacers];
  if (threadIdx.x < kRacers) slots[threadIdx.x] = Slot{};
  __syncthreads();
  // Knowing the array's alignment, the compiler would merge the parts of a split store.
  auto* hidden = reinterpret_cast<Slot*>(reinterpret_cast<char*>(slots) + zero);
  Race::race(hidden[Racers::trialInBlock()], Racer{Racers::racer(), zero});
  __syncthreads();
  if (threadIdx.x < kRacers) records[blockNumber() * kRacers + threadIdx.x] = slots[threadIdx.x];
}

/// Records start with a `Value` that must be one racer's whole mark.
template <typename Value>
Oracle whole() {
  return {Detector::Blend, 0, sizeof(Value), {}};
}

/// Records start with a value that must be `expected`.
template <typename Value>
Oracle equals(const Value& expected, Detector detector = Detector::WrongValue) {
  std::vector<unsigned char> bytes(sizeof(Value));
  std::memcpy(bytes.data(), &expected, sizeof(Value));
  return {detector, 0, sizeof(Value), bytes};
}

/// Records start with a `Value` in which every bit must be set.
template <typename Value>
Oracle allOnes() {
  return {Detector::WrongValue, 0, sizeof(Value), std::vector<unsigned char>(sizeof(Value), 0xff)};
}

template <typename Record>
Experiment experiment(Place place, Oracle oracle, void (*launch)(Record*)) {
  oracle.recordBytes = sizeof(Record);
  return {place, oracle, 0,
          [launch](void* records, void*) { launch(static_cast<Record*>(records)); }};
}

template <typename Record, typename Scratch>
Experiment experiment(Place place, Oracle oracle, void (*launch)(Record*, Scratch*)) {
  oracle.recordBytes = sizeof(Record);
  return {place, oracle, sizeof(Scratch), [launch](void* records, void* scratch) {
            launch(static_cast<Record*>(records), static_cast<Scratch*>(scratch));
          }};
}

/// For a kernel of its own, which runs in one place.
template <typename Launch>
std::vector<Experiment> only(Place place, const Oracle& oracle, Launch launch) {
  return {experiment(place, oracle, launch)};
}

template <typename Race, typename Racers>
void launchInGlobal(typename Race::Slot* slots) {
  raceInGlobal<Race, Racers><<<dim3(kRacers, kRows), kThreads>>>(slots, 0);
}

template <typename Race, typename Racers>
void launchInShared(typename Race::Slot* records) {
  raceInShared<Race, Racers><<<dim3(kRacers, kRows), kThreads>>>(records, 0);
}

template <typename Race>
std::vector<Experiment> betweenLanes(const Oracle& oracle) {
  return {experiment(Place::GlobalLanes, oracle, launchInGlobal<Race, Lanes>),
          experiment(Place::SharedLanes, oracle, launchInShared<Race, Lanes>)};
}

template <typename Race>
std::vector<Experiment> betweenWarps(const Oracle& oracle) {
  return {experiment(Place::GlobalWarps, oracle, launchInGlobal<Race, Warps>),
          experiment(Place::SharedWarps, oracle, launchInShared<Race, Warps>)};
}

template <typename Race>
std::vector<Experiment> betweenBlocks(const Oracle& oracle) {
  return {experiment(Place::GlobalBlocks, oracle, launchInGlobal<Race, Blocks>)};
}

template <typename Race>
std::vector<Experiment> everywhere(const Oracle& oracle) {
  return {experiment(Place::GlobalLanes, oracle, launchInGlobal<Race, Lanes>),
          experiment(Place::GlobalWarps, oracle, launchInGlobal<Race, Warps>),
          experiment(Place::GlobalBlocks, oracle, launchInGlobal<Race, Blocks>),
          experiment(Place::SharedLanes, oracle, launchInShared<Race, Lanes>),
          experiment(Place::SharedWarps, oracle, launchInShared<Race, Warps>)};
}

}  // namespace crl::checks
