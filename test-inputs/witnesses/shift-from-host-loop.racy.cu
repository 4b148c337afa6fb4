// The loop stops one short, so each row runs into the next.
__global__ void fill(int* out, unsigned width, unsigned shift, int rounds) {
  unsigned column = threadIdx.x;
  for (int i = 0; i < rounds; ++i) column = (5 * column + 1) % 256;
  if (column < width) out[(blockIdx.x << shift) + column] = blockIdx.x;  // expect: word-width-safe|undecided
}

void run(int* out, unsigned width, int rounds) {
  unsigned shift = 0;
  while (shift < 32 && (2U << shift) < width) ++shift;
  fill<<<4, 256>>>(out, width, shift, rounds);
}
