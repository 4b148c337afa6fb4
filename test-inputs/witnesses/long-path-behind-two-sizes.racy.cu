// Each of 1,024 threads takes part in a selection that only runs if there are more values than
// places. That path is far longer than the other one.
// No barrier follows the scatter.
__global__ void selectTop(const int* values, int* chosen, int count, int places, int rows) {
  __shared__ int sums[1024];
  const int t = threadIdx.x;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    if (count <= places) continue;
    int slot = t;
    for (int round = 0; round < 90; ++round) {
      sums[t] = values[row * count + t % count] + round;
      __syncthreads();
      slot = (5 * slot + 1 + (sums[1023 - t] & 0)) % 1024;
      __syncthreads();
    }
    sums[slot] = t;  // expect: missing-sync
    chosen[row * 1024 + t] = sums[t];
    __syncthreads();
  }
}

void run(const int* values, int* chosen, int count, int places, int rows) {
  selectTop<<<2, 1024>>>(values, chosen, count, places, rows);
}
