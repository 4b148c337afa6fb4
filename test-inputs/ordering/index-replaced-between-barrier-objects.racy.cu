// A neighbour overwrites the index before its owner reads it back.
#include <cuda/barrier>
__global__ void object(int* out) {
  __shared__ int s[65];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  const int t = threadIdx.x;
  if (t == 0) init(&bar, 64);
  __syncthreads();
  s[t] = t;
  bar.arrive_and_wait();
  s[t + 1] = 0;
  bar.arrive_and_wait();
  out[s[t]] = t;  // expect: word-width-safe
}
void run(int* out) { object<<<1, 64>>>(out); }
