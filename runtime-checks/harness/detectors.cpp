#include "detectors.h"

#include <cstring>

#include "marks.h"

namespace crl::checks {
namespace {

bool isWholeMark(const unsigned char* value, std::size_t size) {
  const unsigned offset = value[0] - kFirstMark;
  const bool isMark = offset % kMarkStep == 0 && offset / kMarkStep < kRacers;
  return isMark && std::memcmp(value, value + 1, size - 1) == 0;
}

bool wasAbandoned(const unsigned char* record) {
  unsigned word = 0;
  std::memcpy(&word, record, sizeof word);
  return (word & kAbandoned) != 0;
}

}  // namespace

Tally inspect(const Oracle& oracle, const unsigned char* records, std::size_t count) {
  Tally tally;
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned char* record = records + (i * oracle.recordBytes);
    if (oracle.detector == Detector::Stale && wasAbandoned(record)) continue;
    const bool right = oracle.detector == Detector::Blend
                           ? isWholeMark(record, oracle.valueBytes)
                           : std::memcmp(record, oracle.expected.data(), oracle.valueBytes) == 0;
    ++tally.trials;
    if (!right) ++tally.anomalies;
  }
  return tally;
}

}  // namespace crl::checks
