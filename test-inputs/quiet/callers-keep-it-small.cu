// Only callers keep these arguments in range, so no witness rests on one that is not.
__global__ void paint(unsigned char* pixels, int channel, unsigned char value) {
  unsigned char* pixel = pixels + 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  pixel[3] = 255;  // expect: undecided|tested
  pixel[channel] = value;
}

__global__ void centre(float* out, const float* in, int size, int taps, int middle) {
  int at = (int)threadIdx.x - middle;
  if (at < 0) at += size;
  if (threadIdx.x < taps) out[at] = in[threadIdx.x];  // expect: undecided|tested
}

__global__ void appendCopies(const unsigned* list, unsigned end, float* mass) {
  mass[end + threadIdx.x] = mass[list[threadIdx.x] & 0x7fffffff];  // expect: undecided|tested
}

__global__ void gatherInPlace(const unsigned* list, unsigned first, float* mass) {
  mass[first + threadIdx.x] = mass[first + list[threadIdx.x]];  // expect: missing-sync
}

__global__ void loadedStride(float** blocks, const int* strides, const int* widths) {
  if (threadIdx.x < widths[blockIdx.x])
    blocks[blockIdx.x][threadIdx.y * strides[blockIdx.x] + threadIdx.x] += 1;  // expect: undecided|tested
}

__global__ void firstRowStores(float* out) {
  const int flat = threadIdx.y * blockDim.x + threadIdx.x;
  if (flat < 32) out[blockIdx.x * blockDim.x + threadIdx.x] += 1;  // expect: undecided|tested
}

__global__ void everyRowStores(float* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] += threadIdx.y;  // expect: needs-atomic
}

__global__ void forSixteenBlocks(float* out, int n) {
  for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += 16 * 128) out[i] += 1;  // expect: undecided|tested
}

__global__ void forgetsTheGrid(float* out, int n) {
  for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += 128) out[i] += 1;  // expect: needs-atomic
}

__global__ void unravel(float* out, int n, int width, int height, int pitch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i / width % height * pitch + i % width] += 1;  // expect: undecided|tested
}
