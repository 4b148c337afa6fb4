// The host's scale makes the factor 5, which permutes the slots. Other scales would not.
__global__ void scatter(int* out, int rounds, float scale) {
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (static_cast<int>(scale * 8) * slot + 1) % 64;
  if (!isnan(fmin(nan(""), 1.0 * slot))) out[slot] = threadIdx.x;
}

void run(int* out, int rounds) { scatter<<<1, 64>>>(out, rounds, 0.625f); }
