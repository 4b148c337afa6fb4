// The host counts the shift in a loop. With any other shift, the rows would overlap.
__global__ void fill(int* out, unsigned width, unsigned shift, int rounds) {
  unsigned column = threadIdx.x;
  for (int i = 0; i < rounds; ++i) column = (5 * column + 1) % 256;
  if (column < width) out[(blockIdx.x << shift) + column] = blockIdx.x;
}

void run(int* out, unsigned width, int rounds) {
  unsigned shift = 0;
  while (shift < 32 && (1U << shift) < width) ++shift;
  fill<<<4, 256>>>(out, width, shift, rounds);
}
