// A thread that returns only after another barrier has not left before this one.
__global__ void roles(int* out) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  if (t < 32) {
    s[t] = 1;
    __syncthreads();  // expect: divergent-barrier
    s[t] = 2;
    return;
  }
  __syncthreads();
  out[t] = s[t - 32];
  return;
}
void run(int* out) { roles<<<1, 64>>>(out); }
