// Disjoint segments do not excuse a loop that leaves its own, or threads that share one.
__global__ void oneTooFar(const int* start, const int* count, float* values) {
  for (int i = threadIdx.x; i <= count[blockIdx.x]; i += blockDim.x)
    values[start[blockIdx.x] + i] += 1;  // expect: needs-atomic
}

__global__ void allTakeAll(const int* start, const int* count, float* values) {
  for (int i = 0; i < count[blockIdx.x]; ++i) values[start[blockIdx.x] + i] += threadIdx.x;  // expect: needs-atomic
}

__global__ void endAsCount(const int* offsets, float* values) {
  for (int i = threadIdx.x; i < offsets[blockIdx.x + 1]; i += blockDim.x)
    values[offsets[blockIdx.x] + i] += 1;  // expect: needs-atomic
}

__global__ void twoSegmentsEach(const int* offsets, float* values) {
  for (int i = offsets[blockIdx.x] + threadIdx.x; i < offsets[blockIdx.x + 2]; i += blockDim.x)
    values[i] += 1;  // expect: needs-atomic
}

__global__ void anothersCount(const int* start, const int* count, float* values) {
  for (int i = threadIdx.x; i < count[blockIdx.x + 1]; i += blockDim.x)
    values[start[blockIdx.x] + i] += 1;  // expect: needs-atomic
}

__global__ void boxes(const int* left, const int* top, const int* width, const int* height, float* image) {
  const int b = blockIdx.x;
  if (threadIdx.x < width[b] && threadIdx.y < height[b])
    image[(top[b] + threadIdx.y) * 1024 + left[b] + threadIdx.x] += 1;  // expect: needs-atomic
}

__global__ void chosenSegments(const int* chosen, const int* start, const int* count, float* values) {
  const int s = chosen[blockIdx.x];
  for (int i = threadIdx.x; i < count[s]; i += blockDim.x) values[start[s] + i] += blockIdx.x;  // expect: needs-atomic
}

__global__ void bytesInShortRows(const unsigned char* bins, int* counts) {
  counts[blockIdx.x * 64 + threadIdx.x] = 0;  // expect: needs-atomic|undecided
  __syncthreads();
  atomicAdd(&counts[blockIdx.x * 64 + bins[blockIdx.x * 64 + threadIdx.x]], 1);
}
