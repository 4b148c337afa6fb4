// An unsigned word with its top bit set is negative as an int.
__global__ void sentinel(const unsigned* slot, int* misses) {
  const int s = slot[threadIdx.x];  // 0xffffffff means "none".
  if (s == -1) misses[0] += 1;      // expect: needs-atomic
}
__global__ void clampNegative(const unsigned* in, int* out) {
  const int t = threadIdx.x, v = in[t];
  out[v < 0 ? 0 : t] = t;  // expect: word-width-safe note
}
__global__ void fullWarp(int* full, int n) {
  const int votes = __ballot_sync(0xffffffff, threadIdx.x < n);
  if (votes == -1) full[0] += 1;  // expect: needs-atomic
}
void run(unsigned* in, int* out) {
  sentinel<<<1, 64>>>(in, out);
  clampNegative<<<1, 64>>>(in, out);
  fullWarp<<<1, 64>>>(out, 64);
}
