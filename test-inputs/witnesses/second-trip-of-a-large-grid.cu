// The barrier at the end of the loop is missed only by a size beyond the whole grid.
__device__ unsigned morton(unsigned x, unsigned y) {
  unsigned r = 0;
  for (int b = 0; x >> b || y >> b; b++) r |= (x >> b & 1) << 2 * b | (y >> b & 1) << (2 * b + 1);
  return r;
}
__global__ void tiles(const int* x, float* o, int n) {
  __shared__ float s[256];
  for (int b = blockIdx.x * 256; b < n; b += gridDim.x * 256) {
    s[morton(threadIdx.x % 16, threadIdx.x / 16)] = x[b + threadIdx.x];  // expect: missing-sync
    __syncthreads();
    o[b + threadIdx.x] = s[threadIdx.x];
  }
}
void launch(int* x, float* o, int n) { tiles<<<256, 256>>>(x, o, n); }
__global__ void capped(const int* x, float* o, int n) {
  __shared__ float s[256];
  for (int b = blockIdx.x * 256; b < n; b += gridDim.x * 256) {
    s[morton(threadIdx.x % 16, threadIdx.x / 16)] = x[b + threadIdx.x];  // expect: missing-sync
    __syncthreads();
    o[b + threadIdx.x] = s[threadIdx.x];
  }
}
void launch2(int* x, float* o, int n) { capped<<<min((n + 255) / 256, 1024), 256>>>(x, o, n); }
