// A library that is included as a system header is code like any other.
#include "third-party-system-header.h"
__global__ void sum(float* out) { lib::View{out}.add(0, 1.f); }  // expect: needs-atomic
__global__ void perWarp(float* out) {
  out[threadIdx.x - lib::lane(32)] = threadIdx.x;  // expect: word-width-safe
}
__global__ void diverge() {
  if (lib::lane(32) == 0) __syncthreads();  // expect: divergent-barrier
}
void run(float* out) {
  sum<<<1, 64>>>(out);
  perWarp<<<1, 64>>>(out);
  diverge<<<1, 64>>>();
}
