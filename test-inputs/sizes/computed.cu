__global__ void pooled(float* out, int count, int width, int height, int window, int step) {
  const int columns = (width - window) / step + 1;
  const int rows = (height - window) / step + 1;
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = id % columns;
  const int row = id / columns % rows;
  const int plane = id / columns / rows;
  if (id < count) out[(plane * rows + row) * columns + column] = column;
}

__global__ void halving_in_floats() {
  __shared__ float sums[16];
  for (int level = 1; level <= log2f(16); ++level) {
    const int span = powf(2, level);
    if (threadIdx.x % span == 0) sums[threadIdx.x] += sums[threadIdx.x + span / 2];
    __syncthreads();
  }
}

// The count stops at 4, so each thread stays among its own slots.
__global__ void first_matches(const int* in, int* matches, int n) {
  int found = 0;
  for (int i = 0; i < n; ++i) {
    if (found < 4 && in[i] == threadIdx.x) matches[threadIdx.x * 4 + found++] = i;
  }
}

// It cannot outrun the loop.
__global__ void all_matches(const int* in, int* matches) {
  int found = 0;
  for (int i = 0; i < 100; ++i) {
    if (in[i] == threadIdx.x) matches[threadIdx.x * 100 + found++] = i;
  }
}

__global__ void peeled_head(float* rows, int width) {
  float* row = rows + blockIdx.x * width;
  const int skipped = reinterpret_cast<size_t>(row) % 16 / sizeof(float);
  row -= skipped;
  if (threadIdx.x >= skipped && threadIdx.x < width + skipped) row[threadIdx.x] += 1;
}

void launch() { halving_in_floats<<<1, 16>>>(); }

// Row r of a triangle starts where the earlier rows end.
__global__ void triangle(int* out) {
  int start = threadIdx.x * 820;
  for (int row = 1; row <= 40; ++row) {
    out[start] = threadIdx.x;
    start += row;
  }
}
