#pragma once

#include <string>

namespace crl::test {

// One small program for each kind of outcome. The store or barrier is at line 2, column 3.

inline const std::string kLostUpdate = R"(__global__ void count(int* total) {
  *total += 1;
}
void runCount(int* p) { count<<<4, 64>>>(p); }
)";

inline const std::string kLastWriterWins = R"(__global__ void pick(int* winner) {
  *winner = threadIdx.x;
}
void runPick(int* p) { pick<<<1, 64>>>(p); }
)";

inline const std::string kSameValue = R"(__global__ void mark(int* flag) {
  *flag = 1;
}
void runMark(int* p) { mark<<<1, 64>>>(p); }
)";

inline const std::string kRaceFree = R"(__global__ void fill(int* out) {
  out[threadIdx.x] = threadIdx.x;
}
void runFill(int* p) { fill<<<1, 64>>>(p); }
)";

/// No host code shows a launch, and the store races only if the grid has several blocks.
inline const std::string kRacesBetweenBlocks = R"(__global__ void tally(int* out) {
  out[threadIdx.x] += blockIdx.x;
}
)";

/// Cannot be analysed at all.
inline const std::string kUnreadable("\xFF\xFE_\0_\0g\0l\0o\0b\0", 14);

}  // namespace crl::test
