// What is shifted out of a word, or cut off with its upper half, no longer tells threads apart.

__global__ void shifted_out(int* p) {
  const unsigned top = threadIdx.x << 27;
  p[top >> 27] += 1;  // expect: needs-atomic
}

__global__ void low_half(int* p, int* q) {
  const unsigned long long pair = (unsigned long long)threadIdx.x << 32 | threadIdx.x / 2;
  p[(int)pair] += 1;  // expect: needs-atomic
  q[pair >> 32] += 1;
}

void launch(int* p, int* q) {
  shifted_out<<<1, 64>>>(p);
  low_half<<<1, 64>>>(p, q);
}
