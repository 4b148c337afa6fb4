// Data chooses the index, but only among the thread's own elements.
__global__ void maxPoolBackward(float* dx, const float* x, const float* dy) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, best = 4 * i;
  for (int j = 1; j < 4; ++j)
    if (x[4 * i + j] > x[best]) best = 4 * i + j;
  dx[best] += dy[i];
}
__global__ void searchOwnRow(int* count, const int* edge, int k, int key) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lo = i * k, hi = lo + k - 1;
  while (lo < hi) {
    int m = (lo + hi) / 2;
    if (edge[m] < key)
      lo = m + 1;
    else
      hi = m;
  }
  count[lo] += 1;
}
