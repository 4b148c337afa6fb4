// The barrier at the end of the loop is missed only by a segment of more than one tile.
__device__ unsigned morton(unsigned x, unsigned y) {
  unsigned r = 0;
  for (int b = 0; x >> b || y >> b; b++) r |= (x >> b & 1) << 2 * b | (y >> b & 1) << (2 * b + 1);
  return r;
}
__global__ void segments(float* o, const float* x, const int* off) {
  __shared__ float s[256];
  float a = 0;
  for (int b = off[blockIdx.x]; b < off[blockIdx.x + 1]; b += 256) {
    s[morton(threadIdx.x % 16, threadIdx.x / 16)] = x[b + threadIdx.x];  // expect: missing-sync
    __syncthreads();
    a += s[threadIdx.x];
  }
  o[blockIdx.x * 256 + threadIdx.x] = a;
}
void launch(float* o, float* x, int* off, int g) { segments<<<g, 256>>>(o, x, off); }
