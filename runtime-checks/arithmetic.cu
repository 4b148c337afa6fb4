// The GPU computes the checksums that the linter's executor is held to.
#include "arithmetic.cuh"
#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

template <typename Group>
__global__ void recordChecksum(unsigned* records, unsigned rounds) {
  records[blockIdx.x * kLanes + threadIdx.x] = checksumOf<Group>(rounds);
}

template <typename Group, unsigned kRounds>
void launchChecksum(unsigned* records) {
  recordChecksum<Group><<<kTrialsPerLaunch / kLanes, kLanes>>>(records, kRounds);
}

template <typename Group, unsigned kRounds = kInputRounds>
std::vector<Experiment> summed() {
  return only(Place::SharedLanes, equals(Group::kChecksum), launchChecksum<Group, kRounds>);
}

}  // namespace

std::vector<Check> arithmeticChecks() {
  const char* const control = "checksum, a round left out";
  return {
      {control, Claim::Harmful, "integers", summed<Integers, kInputRounds - 1>(), kHopper},
      {"integers", Claim::Safe, control, summed<Integers>(), kHopper},
      {"64-bit integers", Claim::Safe, control, summed<LongIntegers>(), kHopper},
      {"bit instructions", Claim::Safe, control, summed<BitInstructions>(), kHopper},
      {"products and carries", Claim::Safe, control, summed<ProductsAndCarries>(), kHopper},
      {"floats", Claim::Safe, control, summed<Floats>(), kHopper},
      {"conversions", Claim::Safe, control, summed<Conversions>(), kHopper},
      {"halves", Claim::Safe, control, summed<Halves>(), kHopper},
      {"roundings", Claim::Safe, control, summed<Roundings>(), kHopper},
      {"results of atomics", Claim::Safe, control, summed<Atomics>(), kHopper},
      {"shuffles", Claim::Safe, control, summed<Shuffles>(), kHopper},
      {"votes and reductions", Claim::Safe, control, summed<VotesAndReductions>(), kHopper},
  };
}

}  // namespace crl::checks
