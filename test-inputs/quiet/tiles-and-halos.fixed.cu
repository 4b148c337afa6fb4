// Shapes and sizes that the kernel's own indexing implies.

// Two passes share a tile of 1024, so the block has 512 threads.
__global__ void twoPasses(float* a, int n) {
  int at = blockIdx.x * 1024 + threadIdx.x;
  for (int pass = 0; pass < 2; ++pass, at += blockDim.x) {
    if (at < n) a[at] += 1;
  }
}

// Each block fills two halves of 64.
__global__ void twoHalves(float* a) {
  a[2 * blockIdx.x * blockDim.x + threadIdx.x] = 1;
  a[2 * blockIdx.x * blockDim.x + threadIdx.x + 64] = 2;
}

// The halo is smaller than the tile.
__global__ void withoutHalo(float* a, int halo) {
  const int own = threadIdx.x;
  if (own < 256 - halo) a[blockIdx.x * (256 - halo) + own] += 1;
}

// A filter has at least one tap, so the grid ends inside the row.
__global__ void filter(const float* in, float* out, int taps, int width) {
  const int at = blockIdx.y * width + blockIdx.x * 64 + threadIdx.x;
  float sum = 0;
  for (int tap = 0; tap < taps; ++tap) sum += in[at + tap];
  out[at] = sum;
}
void run(const float* in, float* out, int taps, unsigned width, int rows) {
  filter<<<dim3((width - taps + 1) / 64, rows), 64>>>(in, out, taps, width);
}

// The padded array has a shape of its own.
__global__ void pad(float* to, int toX, int toY, const float* from, int nx, int ny, int nz) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y;
  const int z = blockIdx.z;
  if (x < nx && y < ny && z < nz) to[(z * toY + y) * toX + x] = from[(z * ny + y) * nx + x];
}
