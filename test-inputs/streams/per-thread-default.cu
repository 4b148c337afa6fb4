// With this flag the default stream is a stream like any other.
// flags: --default-stream per-thread
__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void twice(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] = 2 * x[i];
}

void run(float* x, float* y, int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  fill<<<(n + 63) / 64, 64, 0, stream>>>(x, n);
  twice<<<8, 64>>>(x, y, n);  // expect: stream-race
}
