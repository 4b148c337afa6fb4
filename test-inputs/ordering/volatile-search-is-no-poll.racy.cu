// A loop that looks at another word in each trip waits for nobody.
__global__ void firstZero(const int* in, int* out) {
  __shared__ volatile int s[64];
  s[threadIdx.x] = in[threadIdx.x];  // expect: missing-sync
  int j = 0;
  while (j < 63 && s[j] > 0) ++j;
  out[threadIdx.x] = j;
}
void run(int* a, int* b) { firstZero<<<1, 64>>>(a, b); }
