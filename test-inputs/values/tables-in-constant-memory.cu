// A table that no host code names keeps the values of its initialiser.
__constant__ int opposite[4] = {2, 3, 0, 1};
__constant__ int folded[4] = {0, 1, 0, 1};
__constant__ int replaced[4] = {2, 3, 0, 1};
__constant__ int middle = 32;

__global__ void bounce(float* cells) { cells[blockIdx.x * 4 + opposite[threadIdx.x]] += 1; }

__global__ void fold(float* cells) {
  cells[blockIdx.x * 4 + folded[threadIdx.x]] += 1;  // expect: needs-atomic
}

__global__ void permute(float* cells) {
  cells[blockIdx.x * 4 + replaced[threadIdx.x]] += 1;  // expect: needs-atomic
}

__global__ void halve(float* cells) {
  if (threadIdx.x < middle) cells[threadIdx.x] += cells[threadIdx.x + 32];
}

void run(float* cells, const int* order) {
  cudaMemcpyToSymbol(replaced, order, sizeof replaced);
  bounce<<<8, 4>>>(cells);
  fold<<<8, 4>>>(cells);
  permute<<<8, 4>>>(cells);
  halve<<<1, 64>>>(cells);
}
