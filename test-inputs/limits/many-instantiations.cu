#include "repeat.cuh"

// Only the last of 4097 instantiations races.
template <int Stride>
__global__ void strided(int* out) {
  out[threadIdx.x * Stride] += 1;
}

#define INSTANTIATE() strided<__COUNTER__ + 1><<<1, 64>>>(out);
void instantiate(int* out) {
  TIMES_4096(INSTANTIATE)
  strided<0><<<1, 64>>>(out);
}

// Only the last of 4097 launches races.
__global__ void launchedOften(int* out, int stride) { out[threadIdx.x * stride] += 1; }

#define LAUNCH() launchedOften<<<1, 64>>>(out, __COUNTER__ + 1);
void launch(int* out) {
  TIMES_4096(LAUNCH)
  launchedOften<<<1, 64>>>(out, 0);
}
