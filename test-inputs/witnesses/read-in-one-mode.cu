// Every launch makes the store, but only one mode the read that it meets.
__device__ unsigned morton(unsigned x, unsigned y) {
  unsigned r = 0;
  for (int b = 0; x >> b || y >> b; b++) r |= (x >> b & 1) << 2 * b | (y >> b & 1) << (2 * b + 1);
  return r;
}
__global__ void byMode(float* a, const float* b, int w, int mode) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= w - 1) return;
  float v = b[morton(x, y)];
  if (mode == 2) v += a[morton(x + 1, y)];
  a[morton(x, y)] = v;  // expect: missing-sync
}
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.
__global__ void vectorRead2(float4* o, int mode) {
  __shared__ float4 s[128];
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  s[threadIdx.x] = o[i];  // expect: missing-sync
  float4 v;
  if (mode == 2)
    v = s[threadIdx.x ^ 1];
  else
    v = s[threadIdx.x];
  o[i] = v;
}
