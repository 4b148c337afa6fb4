// Generated code, as in chemistry kernels: too many accesses to compare pair by pair.
#define FOUR(F, i) F(4 * (i)) F(4 * (i) + 1) F(4 * (i) + 2) F(4 * (i) + 3)
#define TIMES_16(F, i) FOUR(F, 4 * (i)) FOUR(F, 4 * (i) + 1) FOUR(F, 4 * (i) + 2) FOUR(F, 4 * (i) + 3)
#define TIMES_64(F, i) \
  TIMES_16(F, 4 * (i)) TIMES_16(F, 4 * (i) + 1) TIMES_16(F, 4 * (i) + 2) TIMES_16(F, 4 * (i) + 3)
#define TIMES_256(F, i) \
  TIMES_64(F, 4 * (i)) TIMES_64(F, 4 * (i) + 1) TIMES_64(F, 4 * (i) + 2) TIMES_64(F, 4 * (i) + 3)
#define SCALE(i) y[(i) * n + t] *= 2;

__global__ void scale_planes(float* y, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  TIMES_256(SCALE, 0)
  TIMES_256(SCALE, 1)
  TIMES_256(SCALE, 2)
}
