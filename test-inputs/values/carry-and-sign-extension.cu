// Each branch is taken only where a number wraps.
__global__ void addLimbs(const unsigned* a, const unsigned* b, unsigned* sum) {
  const int t = threadIdx.x;
  const unsigned s = a[t] + b[t];
  sum[t] = s;                     // expect: missing-sync
  if (s < a[t]) sum[t + 1] += 1;  // expect: needs-atomic
}
__global__ void overflow(unsigned* low, int* high) {
  if (++low[threadIdx.x] == 0) high[0] += 1;  // expect: needs-atomic
}
__global__ void signExtend(const unsigned char* in, int* negatives) {
  const int v = (in[threadIdx.x] << 24) >> 24;
  if (v < 0) negatives[0] += 1;  // expect: needs-atomic
}
void run(unsigned* a, unsigned* b, unsigned* sum, unsigned char* bytes, int* out) {
  addLimbs<<<1, 64>>>(a, b, sum);
  overflow<<<1, 64>>>(a, out);
  signExtend<<<1, 64>>>(bytes, out);
}
