// Near misses of tiles-and-halos.fixed.cu.

__global__ void tooManyThreads(float* a, int n) {
  int at = blockIdx.x * 1024 + threadIdx.x;
  for (int pass = 0; pass < 2; ++pass, at += blockDim.x) {
    if (at < n) a[at] += 1;  // expect: needs-atomic
  }
}
void launch(float* a, int n) { tooManyThreads<<<(n + 1023) / 1024, 1024>>>(a, n); }

__global__ void roomForOneHalf(float* a) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = 1;  // expect: missing-sync
  a[blockIdx.x * blockDim.x + threadIdx.x + 64] = 2;
}

__global__ void storesItsHalo(float* a, int halo) {
  a[blockIdx.x * (256 - halo) + threadIdx.x] += 1;  // expect: needs-atomic
}
void launch(float* a, int halo, int blocks) { storesItsHalo<<<blocks, 256>>>(a, halo); }

__global__ void roundsUp(const float* in, float* out, int taps, int width) {
  const int at = blockIdx.y * width + blockIdx.x * 64 + threadIdx.x;
  float sum = 0;
  for (int tap = 0; tap < taps; ++tap) sum += in[at + tap];
  out[at] += sum;  // expect: needs-atomic
}
void run(const float* in, float* out, int taps, int width, int rows) {
  roundsUp<<<dim3((width - taps + 64) / 64, rows), 64>>>(in, out, taps, width);
}

__global__ void wrongExtent(float* to, int heads, const float* from, int nx, int ny, int nz) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  const int z = blockIdx.z;
  float sum = 0;
  for (int h = 0; h < heads; ++h) sum += from[h];
  if (x < nx && y < ny && z < nz) to[(z * heads + y) * nx + x] = sum + y;  // expect: word-width-safe
}

__global__ void foldsTheBatch(const float* in, float* out, int n, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i / width % height * width + i % width] += in[i];  // expect: needs-atomic
}
