#include <cuda_fp16.h>

// Only an odd offset would make the two halves meet, and it is turned into one in pairs.
__global__ void swapHalves(half* row, int rotary) {
  const int column = 2 * threadIdx.x;
  const int offset = rotary / 2;
  if (column >= offset) return;
  half2* pairs = reinterpret_cast<half2*>(row);
  const half2 low = pairs[column / 2];
  pairs[column / 2] = pairs[(column + offset) / 2];  // expect: undecided|tested
  pairs[(column + offset) / 2] = low;  // expect: undecided|tested
}
void run(half* row, int rotary) { swapHalves<<<1, 64>>>(row, rotary); }
