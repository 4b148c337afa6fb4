// Segments in other shapes. Tables keep the blocks apart, so nothing races.
struct Span {
  int first, count;
};

__global__ void byRecord(const Span* spans, float* values) {
  for (int i = threadIdx.x; i < spans[blockIdx.x].count; i += blockDim.x) values[spans[blockIdx.x].first + i] += 1;
}

__global__ void byCopy(const int2* spans, float* values) {
  const int2 span = spans[blockIdx.x];
  for (int i = span.x + threadIdx.x; i < span.y; i += blockDim.x) values[i] += 1;
}

__global__ void byBeginAndEnd(const long* begin, const long* end, float* values, int n) {
  const int s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s >= n) return;
  for (long i = begin[s]; i < end[s]; ++i) values[i] *= 2;
}

__global__ void ofRows(const int* start, const int* rows, int width, float* values) {
  for (int r = 0; r < rows[blockIdx.x]; ++r)
    for (int c = threadIdx.x; c < width; c += blockDim.x) values[(start[blockIdx.x] + r) * width + c] += 1;
}

__global__ void clamped(const unsigned* start, const unsigned* count, float* values) {
  const unsigned kept = min(count[blockIdx.x], 64U);
  if (threadIdx.x < kept) values[start[blockIdx.x] + threadIdx.x] += 1;
}

__global__ void byEndsAndPointer(const int* ends, float* values) {
  const int first = blockIdx.x > 0 ? ends[blockIdx.x - 1] : 0;
  float* own = values + first;
  for (int i = threadIdx.x; i < ends[blockIdx.x] - first; i += blockDim.x) own[i] += 1;
}

__global__ void rowsOfBins(const int* bins, int* counts) {
  counts[blockIdx.x * 256 + threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[blockIdx.x * 256 + bins[blockIdx.x * 256 + threadIdx.x]], 1);
}

__global__ void jobsOfABlock(const int* start, const int* count, float* values) {
  const int job = blockIdx.x * 32 + threadIdx.x;
  for (int i = 0; i < count[job]; ++i) values[start[job] + i] += 1;
}

__global__ void byEndAndCount(const int* end, const int* count, float* values) {
  for (int i = end[blockIdx.x] - count[blockIdx.x] + threadIdx.x; i < end[blockIdx.x]; i += blockDim.x) values[i] += 1;
}

__global__ void binsOfAThread(const int* bins, int n, int* counts) {
  for (int i = 0; i < n; ++i) ++counts[threadIdx.x * 16 + bins[threadIdx.x * n + i]];
}

__global__ void chosenSlot(int left, int right, float* weights) {
  if (threadIdx.x < 2) weights[threadIdx.x == 0 ? left : right] = threadIdx.x;
}
