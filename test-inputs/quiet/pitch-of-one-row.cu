// A launcher's constant for a pitch counts only in the launches for which it chooses it.
__global__ void addToRows(float* rows, unsigned pitch, int n) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < n) rows[pitch * blockIdx.y + column] += 1;
}

__global__ void addToPackedRows(float* rows, unsigned pitch, int n) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < n) rows[pitch * blockIdx.y + column] += 1;  // expect: needs-atomic
}

void run(float* rows, unsigned bytes, int n, int height) {
  const dim3 grid((n + 127) / 128, height);
  addToRows<<<grid, 128>>>(rows, height > 1 ? bytes / 4 : 1, n);
  addToPackedRows<<<grid, 128>>>(rows, height > 2 ? bytes / 4 : 1, n);
}
