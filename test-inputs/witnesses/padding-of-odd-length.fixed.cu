// A row is padded to a power of two, and folded onto itself after a barrier.
__device__ unsigned roundedUp(unsigned n) { return n <= 1 ? 1 : 2 * roundedUp((n + 1) / 2); }

__global__ void fold(float* row, float* folded, unsigned length) {
  const unsigned padded = roundedUp(length);
  for (unsigned i = length + threadIdx.x; i < padded; i += blockDim.x)
    row[i] = 0;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < padded / 2; i += blockDim.x)
    folded[i] = row[i] + row[i + padded / 2];
}
