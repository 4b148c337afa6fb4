// A claim about the hardware, and the experiments that test it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace crl::checks {

/// One launch runs this many trials, and leaves one record for each.
constexpr unsigned kTrialsPerLaunch = 1U << 20;
/// A safe claim needs this many clean trials in each of its places.
constexpr std::uint64_t kRequiredTrials = 10'000'000;
/// The compute capability that brings bulk copies and clusters.
constexpr int kHopper = 90;

enum class Claim : std::uint8_t {
  Safe,        ///< The anomaly never shows.
  Harmful,     ///< The anomaly shows.
  Unpromised,  ///< The specification allows the anomaly, but a GPU need not show it.
};

/// The memory that a trial is about, and how far apart its threads are.
enum class Place : std::uint8_t {
  GlobalLanes,
  GlobalWarps,
  GlobalBlocks,
  SharedLanes,
  SharedWarps,
  SharedBlocks  ///< Of one cluster.
};

enum class Detector : std::uint8_t {
  Blend,       ///< The value is not one racer's whole mark.
  WrongValue,  ///< The value is not the expected one.
  Stale,       ///< As WrongValue, but a trial whose wait ran out does not count.
};

/// How to judge the record that a trial leaves. Only its leading `valueBytes` are looked at.
struct Oracle {
  Detector detector = Detector::Blend;
  std::size_t recordBytes = 0;
  std::size_t valueBytes = 0;
  std::vector<unsigned char> expected;
};

struct Experiment {
  Place place = Place::GlobalLanes;
  Oracle oracle;
  std::size_t scratchBytes = 0;
  /// Runs kTrialsPerLaunch trials. Both buffers are in global memory and hold zeros.
  std::function<void(void* records, void* scratch)> launch;
};

struct Check {
  std::string name;
  Claim claim = Claim::Safe;
  /// For a safe check, the harmful one that shows its detector firing. Otherwise the mended one.
  std::string twin;
  std::vector<Experiment> experiments;
  int minimumComputeCapability = 70;
};

std::vector<Check> benignSameValueChecks();
std::vector<Check> wordWidthSafeChecks();
std::vector<Check> subWordHazardChecks();
std::vector<Check> subWordHazardDebugChecks();
std::vector<Check> needsAtomicChecks();
std::vector<Check> missingSyncChecks();
std::vector<Check> missingSyncHandoffChecks();
std::vector<Check> missingSyncPipelineChecks();
std::vector<Check> divergentBarrierChecks();
std::vector<Check> streamRaceChecks();
std::vector<Check> arithmeticChecks();

}  // namespace crl::checks
