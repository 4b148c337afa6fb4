#define FOUR(F, i) F(4 * (i)) F(4 * (i) + 1) F(4 * (i) + 2) F(4 * (i) + 3)
#define TIMES_16(F, i) FOUR(F, 4 * (i)) FOUR(F, 4 * (i) + 1) FOUR(F, 4 * (i) + 2) FOUR(F, 4 * (i) + 3)
#define TIMES_64(F, i) \
  TIMES_16(F, 4 * (i)) TIMES_16(F, 4 * (i) + 1) TIMES_16(F, 4 * (i) + 2) TIMES_16(F, 4 * (i) + 3)
#define CLEAR(i) y[(i) * n + t] = 0;

// Only the last of many stores strays into another thread's element.
__global__ void one_off(float* y, int n) {
  const int t = threadIdx.x;
  if (t >= n) return;
  TIMES_64(CLEAR, 0)  // expect: missing-sync
  y[63 * n + t + 1] = 1;
}

// The last plane has a stride of its own.
__global__ void two_strides(float* y, int n) {
  const int t = threadIdx.x;
  if (t >= n) return;
  TIMES_64(CLEAR, 0)  // expect: missing-sync
  y[blockDim.x + t] = 1;
}
