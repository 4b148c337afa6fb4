// An algorithm changes more than the first element that it is given.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
__global__ void copied(const int* in, int* hits) {
  int c[4] = {};
  thrust::copy(thrust::seq, in, in + 4, c);
  if (c[2]) hits[0] += 1;  // expect: needs-atomic
}
__global__ void filled(int* out) {
  const int t = threadIdx.x;
  int idx[4] = {t, t, t, t};
  thrust::fill(thrust::seq, idx, idx + 4, 0);
  out[idx[1]] = t;  // expect: word-width-safe
}
void run(int* in, int* out) {
  copied<<<1, 64>>>(in, out);
  filled<<<1, 64>>>(out);
}
