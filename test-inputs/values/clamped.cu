// Rows past the end are clamped to the last one, and all store its value.
__global__ void clamped_rows(const float* x, float* y, int rows) {
  extern __shared__ float pool[];
  float* const tile = pool + 64;
  const int row = min(static_cast<int>(threadIdx.y), rows - 8 * static_cast<int>(blockIdx.x) - 1);
  if (threadIdx.y < 2) pool[threadIdx.y * 32 + threadIdx.x] = 0.f;
  tile[row * 32 + threadIdx.x] = x[(blockIdx.x * 8 + row) * 32 + threadIdx.x];  // expect: benign-same-value
}

void run(const float* x, float* y, int rows, int blocks) {
  clamped_rows<<<blocks, dim3(32, 8)>>>(x, y, rows);
}

// Where two loaded indices meet, the values that they select are equal too.
__global__ void gathered_by_the_same_index(const int* index, const float* table, float* y) {
  y[index[threadIdx.x]] = table[index[threadIdx.x]];  // expect: benign-same-value
}
