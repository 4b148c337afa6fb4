// The launch is made only where the check has returned no message.
__global__ void k(float* a, int w) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  a[y * w + x] += 1;
}
static void go(float* a, int w) { k<<<dim3((w + 15) / 16, 4), dim3(16, 16)>>>(a, w); }
static const char* check(int w) { return w % 16 ? "bad width" : nullptr; }
int run(float* a, int w) {
  if (check(w)) return 1;
  go(a, w);
  return 0;
}
