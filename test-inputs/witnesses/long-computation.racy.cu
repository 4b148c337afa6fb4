// Only a slice gets to the store, and its values say nothing of what the race does.
__global__ void scatter(const float* in, float* out, int rounds) {
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (5 * slot + 1) % 256;
  float sum = 0;
  for (int i = 0; i < 1000000; ++i) sum += in[i] * in[i + threadIdx.x];
  out[slot / 2] = sum;  // expect: undecided
}

void run(const float* in, float* out, int rounds) { scatter<<<1, 256>>>(in, out, rounds); }
