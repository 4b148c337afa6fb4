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

__device__ void climb(int* path, const int* parents, int node, int depth) {
  path[depth] = node;
  path[0] = parents[node];
}

__global__ void rowPassedToAHelper(const int* parents, int depth) {
  __shared__ int paths[128][6];
  climb(paths[threadIdx.x], parents, threadIdx.x, depth);
}

__global__ void rowOverrunByItsLoop(const int* in) {
  __shared__ int paths[128][6];
  int* path = paths[threadIdx.x];
  for (int i = 0; i <= 6; ++i) path[i] = in[threadIdx.x];  // expect: word-width-safe
}

__global__ void stepsToOtherRows(const int* in, int rows) {
  __shared__ int paths[128][6];
  int* path = paths[threadIdx.x];
  for (int i = 0; i < rows; ++i) path[6 * i] = in[threadIdx.x];  // expect: word-width-safe
}

__global__ void edgeOfARange(unsigned* words, int begin, int end, int edge, unsigned mask) {
  if (begin + threadIdx.x < end) words[begin + threadIdx.x] = 0;  // expect: undecided|tested
  if (threadIdx.x == 0) words[edge] &= mask;  // expect: undecided|tested
}

__global__ void edgeInsideItsRange(unsigned* words, int begin, int end, unsigned mask) {
  if (begin + threadIdx.x < end) words[begin + threadIdx.x] = 0;  // expect: missing-sync
  if (threadIdx.x == 0) words[begin + 1] &= mask;  // expect: sub-word-hazard
}

__global__ void drawsItsShare(int* list, int* count, int n) {
  const int share = (n - 1 - (int)threadIdx.x) / (int)blockDim.x + 1;
  const int first = atomicAdd(count, share);
  for (int i = 0; i < share; ++i) list[first + i] = threadIdx.x;  // expect: undecided|tested
}

__global__ void overrunsItsShare(int* list, int* count, int n) {
  const int share = (n - 1 - (int)threadIdx.x) / (int)blockDim.x + 1;
  const int first = atomicAdd(count, share);
  for (int i = 0; i <= share; ++i) list[first + i] = threadIdx.x;  // expect: word-width-safe
}

__global__ void foldedGrid(int* out) {
  if (threadIdx.x == 0) out[blockIdx.y * 65535 + blockIdx.x] = blockIdx.y;  // expect: undecided|tested
}

__global__ void foldedTooTightly(int* out) {
  if (threadIdx.x == 0) out[blockIdx.y * 8 + blockIdx.x] = blockIdx.y;  // expect: word-width-safe
}

void fold(int* out) { foldedTooTightly<<<dim3(9, 2), 32>>>(out); }

__global__ void padsBothEnds(float* rows, int pitch, int width, int margin) {
  float* row = rows + (blockIdx.x * blockDim.x + threadIdx.x) * pitch;
  for (int k = width; k < pitch; ++k) row[k] = 0;            // expect: undecided|tested
  for (int k = pitch - margin; k < pitch; ++k) row[k] = 1;  // expect: undecided|tested
}

__global__ void padsPastTheEnd(float* rows, int pitch, int margin) {
  float* row = rows + (blockIdx.x * blockDim.x + threadIdx.x) * pitch;
  for (int k = 0; k < pitch; ++k) row[k] = 0;                 // expect: missing-sync
  for (int k = pitch - margin; k <= pitch; ++k) row[k] = 1;  // expect: missing-sync
}

struct Settings {
  unsigned laneMask, warpBits;
};
__constant__ Settings settings;

__global__ void lanesBySettings(float* rows, unsigned width) {
  const unsigned row = (blockIdx.x * blockDim.x + threadIdx.x) >> settings.warpBits;
  const unsigned lane = threadIdx.x & settings.laneMask;
  if (lane < width) rows[row * width + lane] += 1;  // expect: undecided|tested
}

__global__ void everyLaneBySettings(float* rows) {
  rows[blockIdx.x] += threadIdx.x & settings.laneMask;  // expect: needs-atomic
}
