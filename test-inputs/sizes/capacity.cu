// The halves meet only if `count` passes a capacity that some caller out of sight keeps it below.
__global__ void two_halves(float* y, int count) {
  extern __shared__ float halves[];
  for (int i = 0; i < count; ++i) {
    if (threadIdx.x < 2) halves[threadIdx.x * 256 + i] = threadIdx.x;
  }
  *y = threadIdx.x;  // expect: word-width-safe
}
