// One value of an argument chooses another address, or skips a barrier.
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.
__global__ void byAxis(const float* x, float* o, int n, int axis) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  int j = i;
  if (axis == 1) j = i / 8;
  o[j] += x[i];  // expect: needs-atomic
}
__global__ void skipsBarrier(float* o, int algorithm) {
  __shared__ float s[128];
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  s[threadIdx.x] = o[i];  // expect: missing-sync
  if (algorithm != 3) __syncthreads();
  o[i] = s[threadIdx.x ^ 1];
}
