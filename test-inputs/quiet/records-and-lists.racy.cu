// The counter starts at zero, so the slots are those that other threads still read.
__global__ void compact(float* list, int n, int* count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || list[i] < 0) return;
  list[atomicAdd(count, 1)] = list[i];  // expect: missing-sync
}

void run(float* list, int n, int* count) {
  cudaMemset(count, 0, sizeof(int));
  compact<<<(n + 127) / 128, 128>>>(list, n, count);
}

// The grid shows that this stride is the number of channels, and not of rows.
__global__ void fill(float* out, int width, int height, int channels) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  for (int y = 0; y < height; ++y) {
    if (x < width) out[(blockIdx.y * channels + y) * width + x] = y;  // expect: word-width-safe
  }
}

void run(float* out, int width, int height, int channels) {
  fill<<<dim3((width + 31) / 32, channels), 32>>>(out, width, height, channels);
}
