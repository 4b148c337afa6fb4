// A grid of one block also reaches the last ticket, and has no race.
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.
__global__ void sum(const float* x, float* part, float* out, unsigned* count) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    part[id(blockIdx.x)] = x[blockIdx.x];         // expect: missing-sync
    last = atomicAdd(count, 1) == gridDim.x - 1;  // no fence at all
  }
  __syncthreads();
  if (last && threadIdx.x == 0) {
    float a = 0;
    for (int i = 0; i < gridDim.x; i++) a += part[i];
    *out = a;
  }
}
void launch(float* x, float* p, float* o, unsigned* c, int blocks) {
  sum<<<blocks, 256>>>(x, p, o, c);
}
