#include <cmath>

__global__ void add(float* total) {
  if (threadIdx.x == 0) *total += 1;  // expect: needs-atomic
}
void launch(float* total, int n) {
  if (n <= 129) add<<<ceil((double)n / 128), 128>>>(total);
}
