// The index passes through a local array, shared memory, a shuffle and a second buffer. None of
// those steps may be left out as if it only computed values.
__global__ void scatter(const float* in, int* scratch, float* out, int rounds) {
  __shared__ int slots[64];
  const int t = threadIdx.x;
  int steps[4];
  for (int i = 0; i < 4; ++i) steps[i] = t * (i + 1);
  int slot = steps[rounds % 2 * 2];
  for (int i = 0; i < rounds; ++i) slot = (5 * slot + 1) % 64;
  slots[t] = slot;
  __syncthreads();
  scratch[t] = __shfl_xor_sync(~0U, slots[63 - t], 1);
  float sum = 0;
  for (int i = 0; i < 100; ++i) sum += in[i] * in[i + t];
  out[scratch[t]] = sum;
}

void run(const float* in, int* scratch, float* out, int rounds) {
  scatter<<<1, 64>>>(in, scratch, out, rounds);
}
