// Two threads end at one slot, each with a texel of its own.
__global__ void scatter(cudaTextureObject_t image, float* out, int rounds) {
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (2 * slot + 1) % 64;
  out[slot] = tex2D<float>(image, threadIdx.x, 3);  // expect: word-width-safe
}

void run(cudaTextureObject_t image, float* out, int rounds) { scatter<<<1, 64>>>(image, out, rounds); }
