// Hundreds of stores that differ in their plane and in a test of data are asked about as one.
#define STEP(j) \
  if (in[i] > (j)) p[(j) * n + i] += (j);
#define STEP8(j) \
  STEP(j) STEP(j + 1) STEP(j + 2) STEP(j + 3) STEP(j + 4) STEP(j + 5) STEP(j + 6) STEP(j + 7)
#define STEP64(j) \
  STEP8(j) STEP8(j + 8) STEP8(j + 16) STEP8(j + 24) STEP8(j + 32) STEP8(j + 40) STEP8(j + 48) STEP8(j + 56)

__global__ void planes(const int* in, int* p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  STEP64(0) STEP64(64) STEP64(128) STEP64(192) STEP64(256) STEP64(320) STEP64(384) STEP64(448)
}

// One thread too many reaches into the next plane.
__global__ void overlappingPlanes(const int* in, int* p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  STEP64(0)  // expect: needs-atomic
}
