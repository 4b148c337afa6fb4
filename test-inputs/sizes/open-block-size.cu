// Each block sums its own stretch in place, at whatever size it is launched.
__global__ void fold_neighbours(int* data) {
  int* stretch = data + blockIdx.x * blockDim.x;
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) stretch[threadIdx.x] += stretch[threadIdx.x + gap];
    __syncthreads();
  }
}
