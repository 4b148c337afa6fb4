// The thread at which falling sums cross a rank takes its sum off that rank.
__global__ void findBucket(const int* suffixSums, int* left) {
  __shared__ int cells[66];
  int* sums = cells;
  int& rank = cells[65];
  const int t = threadIdx.x;
  sums[63 - t] = suffixSums[t];
  if (t == 0) sums[64] = 0;
  if (t == 0) rank = left[0];
  __syncthreads();
  const int before = rank;
  __syncthreads();
  const int above = sums[t + 1];
  if (sums[t] >= before && above < before) rank = before - above;  // expect: needs-atomic note
  __syncthreads();
  if (t == 0) left[0] = rank;
}

void run(const int* suffixSums, int* left) { findBucket<<<1, 64>>>(suffixSums, left); }
