// Each block starts where the counts of the earlier ones end, so the blocks do not meet.
__global__ void own_segment(float* y, const int* counts) {
  int start = 0;
  for (int b = 0; b < blockIdx.x; ++b) start += counts[b];
  for (int i = threadIdx.x; i < counts[blockIdx.x]; i += blockDim.x) y[start + i] += 1;
}

// Each thread adds up numbers of its own, so two sums can be anything.
__global__ void count_totals(int* bins, const int* rows, int width) {
  int total = 0;
  for (int i = 0; i < width; ++i) total += rows[threadIdx.x * width + i];
  bins[total] += 1;  // expect: needs-atomic
}
