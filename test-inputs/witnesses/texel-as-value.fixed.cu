// A texel decides which threads store, and the slots are a permutation.
__global__ void scatter(cudaTextureObject_t mask, float* out, int rounds) {
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (5 * slot + 1) % 64;
  if (tex1Dfetch<uchar4>(mask, threadIdx.x).y > 1) out[slot] = threadIdx.x;
}

void run(cudaTextureObject_t mask, float* out, int rounds) { scatter<<<1, 64>>>(mask, out, rounds); }
