// A tuple of references stores to what it refers to.
#include <thrust/tuple.h>
#include <cuda/std/tuple>
__global__ void best(int* out) {
  int value = threadIdx.x, index = blockIdx.x;
  cuda::std::tie(out[0], out[1]) = cuda::std::tie(value, index);  // expect: word-width-safe
}
__global__ void best2(int* out) {
  int value = threadIdx.x, index = blockIdx.x;
  thrust::tie(out[0], out[1]) = thrust::tie(value, index);  // expect: word-width-safe
}
void run(int* out) {
  best<<<1, 64>>>(out);
  best2<<<1, 64>>>(out);
}
